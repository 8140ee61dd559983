/** The records of a CSV file whose dialect is known. */
@NullMarked
package dev.croupier.files.csv;

import org.jspecify.annotations.NullMarked;
