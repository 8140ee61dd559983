/** The file that holds one map task's buckets. */
@org.jspecify.annotations.NullMarked
package dev.croupier.shuffle.format;
