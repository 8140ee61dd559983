/** Times Croupier beside Spark and DuckDB, and checks that all three give the right answer. */
@NullMarked
package dev.croupier.benchmarks;

import org.jspecify.annotations.NullMarked;
