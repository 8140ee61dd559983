package dev.croupier.scheduler;

/** What an attempt moved. */
public record TaskMetrics(long recordsIn, long bytesIn, long recordsOut, long bytesOut, long spillBytes) {
    public static final TaskMetrics NONE = new TaskMetrics(0, 0, 0, 0, 0);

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
