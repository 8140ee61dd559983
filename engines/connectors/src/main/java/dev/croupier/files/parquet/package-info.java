/** What Parquet files mean: their footers, types and checksums, and where DuckDB alone would misread them. */
@NullMarked
package dev.croupier.files.parquet;

import org.jspecify.annotations.NullMarked;
