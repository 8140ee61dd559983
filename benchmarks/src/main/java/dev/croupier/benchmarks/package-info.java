/** Times Croupier beside Spark and DuckDB, and checks that all three give the right answer. */
@org.jspecify.annotations.NullMarked
package dev.croupier.benchmarks;
