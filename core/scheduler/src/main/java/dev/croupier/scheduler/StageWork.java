package dev.croupier.scheduler;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How much a stage has to do, and what its tasks have shown so far.
 *
 * @param inputBytes about what all its tasks read, decoded
 * @param writtenBytes what its accepted maps take on the volumes
 * @param writtenDataBytes about what their records take in memory
 * @param meanTaskTime empty until a task has succeeded under this scheduler
 * @param oldestLaunch of the tasks that run now
 * @param lastLaunch of any task
 */
public record StageWork(
        int tasks,
        long inputBytes,
        long writtenBytes,
        long writtenDataBytes,
        Optional<Duration> meanTaskTime,
        Optional<Instant> oldestLaunch,
        Instant lastLaunch) {}
