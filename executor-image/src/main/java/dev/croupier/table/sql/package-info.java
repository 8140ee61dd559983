/** Embedded DuckDB, and the text of its SQL. */
@NullMarked
package dev.croupier.table.sql;

import org.jspecify.annotations.NullMarked;
