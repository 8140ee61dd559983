/** Pulls tasks from the coordinator, runs them, and reports how each ended. */
@NullMarked
package dev.croupier.executor;

import org.jspecify.annotations.NullMarked;
