/** What has happened to a job, for its events, its metrics and the log. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.events;
