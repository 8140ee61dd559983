/** Pulls tasks from the coordinator, runs them, and reports how each ended. */
@org.jspecify.annotations.NullMarked
package dev.croupier.executor;
