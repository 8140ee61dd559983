/** From the text of a query to the algebra. DuckDB binds and decorrelates it, and exports that plan as plain SQL. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.bind;
