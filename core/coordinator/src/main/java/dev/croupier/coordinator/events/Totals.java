package dev.croupier.coordinator.events;

/** Counts since this coordinator opened the job. Only {@code attemptsRunning} ever falls. */
public record Totals(
        long attemptsLaunched,
        long attemptsSucceeded,
        long attemptsFailed,
        long attemptsRunning,
        long shuffleBytesWritten,
        long bytesSpilled,
        long podsLost,
        long volumesLost) {}
