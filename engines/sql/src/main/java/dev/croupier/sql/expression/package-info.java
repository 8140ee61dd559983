/** Users' SQL expressions as DuckDB's own syntax trees. */
@NullMarked
package dev.croupier.sql.expression;

import org.jspecify.annotations.NullMarked;
