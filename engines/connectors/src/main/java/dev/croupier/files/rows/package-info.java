/** Rows of text files, on their way to DuckDB's readers. */
@NullMarked
package dev.croupier.files.rows;

import org.jspecify.annotations.NullMarked;
