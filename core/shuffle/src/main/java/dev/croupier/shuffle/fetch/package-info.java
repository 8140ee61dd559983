/** Fetches buckets for a task, from their servers or from a mounted volume. */
@NullMarked
package dev.croupier.shuffle.fetch;

import org.jspecify.annotations.NullMarked;
