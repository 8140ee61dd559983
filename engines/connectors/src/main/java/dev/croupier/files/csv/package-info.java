/** The records of CSV files, and how each file is laid out. */
@NullMarked
package dev.croupier.files.csv;

import org.jspecify.annotations.NullMarked;
