/** Users' SQL expressions as DuckDB's own syntax trees. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql.expression;
