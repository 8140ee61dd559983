/** The footers, row groups and column chunks of Parquet files. */
@NullMarked
package dev.croupier.table.read.parquet;

import org.jspecify.annotations.NullMarked;
