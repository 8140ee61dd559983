/** The lines of a byte range of a file, whatever its compression and encoding. Knows no SQL. */
@NullMarked
package dev.croupier.lines;

import org.jspecify.annotations.NullMarked;
