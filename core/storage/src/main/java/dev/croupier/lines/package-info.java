/** The lines of a byte range of a file, whatever its compression and encoding. Knows no SQL. */
@org.jspecify.annotations.NullMarked
package dev.croupier.lines;
