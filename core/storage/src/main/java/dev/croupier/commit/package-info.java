/** Publishes the files that tasks staged, exactly once. */
@NullMarked
package dev.croupier.commit;

import org.jspecify.annotations.NullMarked;
