/** Users' SQL expressions as DuckDB's own syntax trees. */
@NullMarked
package dev.croupier.table.expression;

import org.jspecify.annotations.NullMarked;
