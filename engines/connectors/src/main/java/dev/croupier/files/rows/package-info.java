/** Rows of text files, on their way to DuckDB's readers. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.rows;
