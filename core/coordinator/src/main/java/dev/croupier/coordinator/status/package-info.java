/** Turns the scheduler's events into the status that users read. */
@NullMarked
package dev.croupier.coordinator.status;

import org.jspecify.annotations.NullMarked;
