/** Chooses each CSV file's delimiter, header and title from its first rows, and the columns of all. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.csv.dialect;
