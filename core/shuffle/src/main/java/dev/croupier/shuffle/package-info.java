/** The hash shuffle. It moves bytes and knows nothing of records. */
@NullMarked
package dev.croupier.shuffle;

import org.jspecify.annotations.NullMarked;
