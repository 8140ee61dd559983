package dev.croupier.scheduler;

import java.util.Map;

/**
 * What an attempt moved.
 *
 * @param remoteBytes the part of {@code bytesIn} that came from shuffle servers
 * @param stepRows the rows out of each step that it ran, in order
 */
public record TaskMetrics(
        long recordsIn,
        long bytesIn,
        long remoteBytes,
        long recordsOut,
        long bytesOut,
        long spillBytes,
        Map<String, Long> stepRows) {
    public static final TaskMetrics NONE = new TaskMetrics(0, 0, 0, 0, 0, 0, Map.of());
}
