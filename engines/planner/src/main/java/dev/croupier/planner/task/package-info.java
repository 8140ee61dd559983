/** The task code of the steps: one DuckDB statement over scans and fetched buckets. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.task;
