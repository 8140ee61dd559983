/** Writes a map task's buckets. */
@org.jspecify.annotations.NullMarked
package dev.croupier.shuffle.write;
