/** Writes a map task's buckets. */
@NullMarked
package dev.croupier.shuffle.write;

import org.jspecify.annotations.NullMarked;
