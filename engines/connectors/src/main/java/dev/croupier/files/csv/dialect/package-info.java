/** Chooses each CSV file's delimiter, header and title from its first rows, and the columns of all. */
@NullMarked
package dev.croupier.files.csv.dialect;

import org.jspecify.annotations.NullMarked;
