package dev.croupier.scheduler;

import java.util.Map;

/**
 * What an attempt moved.
 *
 * @param stepRows the rows out of each step that it ran, in order. A sum or a difference has none
 */
public record TaskMetrics(
        long recordsIn, long bytesIn, long recordsOut, long bytesOut, long spillBytes, Map<String, Long> stepRows) {
    public static final TaskMetrics NONE = new TaskMetrics(0, 0, 0, 0, 0);

    public TaskMetrics(long recordsIn, long bytesIn, long recordsOut, long bytesOut, long spillBytes) {
        this(recordsIn, bytesIn, recordsOut, bytesOut, spillBytes, Map.of());
    }

    public TaskMetrics withoutSteps() {
        return new TaskMetrics(recordsIn, bytesIn, recordsOut, bytesOut, spillBytes);
    }

    public TaskMetrics plus(TaskMetrics other) {
        return new TaskMetrics(
                recordsIn + other.recordsIn,
                bytesIn + other.bytesIn,
                recordsOut + other.recordsOut,
                bytesOut + other.bytesOut,
                spillBytes + other.spillBytes);
    }

    public TaskMetrics minus(TaskMetrics other) {
        return new TaskMetrics(
                recordsIn - other.recordsIn,
                bytesIn - other.bytesIn,
                recordsOut - other.recordsOut,
                bytesOut - other.bytesOut,
                spillBytes - other.spillBytes);
    }
}
