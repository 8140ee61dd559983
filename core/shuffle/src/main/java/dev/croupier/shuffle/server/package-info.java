/** Serves the buckets on one volume. */
@org.jspecify.annotations.NullMarked
package dev.croupier.shuffle.server;
