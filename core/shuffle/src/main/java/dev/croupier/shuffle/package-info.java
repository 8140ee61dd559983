/** The hash shuffle. It moves bytes and knows nothing of records. */
@org.jspecify.annotations.NullMarked
package dev.croupier.shuffle;
