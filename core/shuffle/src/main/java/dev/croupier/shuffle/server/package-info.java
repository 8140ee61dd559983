/** Serves the buckets on one volume. */
@NullMarked
package dev.croupier.shuffle.server;

import org.jspecify.annotations.NullMarked;
