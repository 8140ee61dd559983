package dev.croupier.coordinator.events;

/**
 * A turn in the job's life that no condition keeps, worth an event.
 *
 * @param number counts up from 1
 * @param reason one CamelCase word
 */
public record Notice(long number, String reason, String message) {}
