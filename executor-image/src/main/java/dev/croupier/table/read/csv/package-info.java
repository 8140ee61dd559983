/** The records of CSV files, and how each file is laid out. */
@NullMarked
package dev.croupier.table.read.csv;

import org.jspecify.annotations.NullMarked;
