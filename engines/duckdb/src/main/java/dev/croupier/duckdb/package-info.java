/** Embedded DuckDB, and the text of its SQL. */
@NullMarked
package dev.croupier.duckdb;

import org.jspecify.annotations.NullMarked;
