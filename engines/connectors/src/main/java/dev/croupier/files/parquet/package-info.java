/** What Parquet files mean: their footers, types and checksums, and where DuckDB alone would misread them. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.parquet;
