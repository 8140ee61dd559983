/** Rows of text, as every format but Parquet hands them to DuckDB. */
@NullMarked
package dev.croupier.files.rows;

import org.jspecify.annotations.NullMarked;
