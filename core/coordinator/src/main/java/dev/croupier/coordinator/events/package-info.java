/** What has happened to a job, for its events, its metrics and the log. */
@NullMarked
package dev.croupier.coordinator.events;

import org.jspecify.annotations.NullMarked;
