/** Publishes the files that tasks staged, exactly once. */
@org.jspecify.annotations.NullMarked
package dev.croupier.commit;
