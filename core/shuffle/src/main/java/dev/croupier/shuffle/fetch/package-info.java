/** Fetches buckets for a task, from their servers or from a mounted volume. */
@org.jspecify.annotations.NullMarked
package dev.croupier.shuffle.fetch;
