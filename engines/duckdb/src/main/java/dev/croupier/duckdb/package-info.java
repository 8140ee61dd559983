/** Embedded DuckDB, and the text of its SQL. */
@org.jspecify.annotations.NullMarked
package dev.croupier.duckdb;
