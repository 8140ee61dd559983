/** What a query computes: immutable operators over typed attributes, with DuckDB's own text for each expression. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.algebra;
