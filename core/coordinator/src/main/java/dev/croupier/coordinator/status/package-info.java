/** Turns the scheduler's events into the status that users read. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.status;
