/** The records of a CSV file whose dialect is known. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.csv;
