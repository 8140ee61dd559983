/** The task code of the steps: one DuckDB statement over scans and fetched buckets. */
@NullMarked
package dev.croupier.sql.task;

import org.jspecify.annotations.NullMarked;
