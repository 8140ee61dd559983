package dev.croupier.lineage;

import dev.croupier.proto.AttemptMetrics;
import dev.croupier.proto.SkippedRange;
import dev.croupier.proto.StepRows;

/**
 * What an attempt moved, counted on its own thread. Task code counts what it reads from and writes to storage; the
 * shuffle counts its own bytes and records. Fetched records are not counted: the status takes them from their writers.
 */
public final class TaskCounters {
    private final AttemptMetrics.Builder counts = AttemptMetrics.newBuilder();

    public void addRead(long records, long bytes) {
        counts.setRecordsRead(counts.getRecordsRead() + records).setBytesRead(counts.getBytesRead() + bytes);
    }

    /** Counts bytes of a shuffle, of which {@code remoteBytes} came from its servers. */
    public void addFetched(long bytes, long remoteBytes) {
        addRead(0, bytes);
        counts.setRemoteBytes(counts.getRemoteBytes() + remoteBytes);
    }

    public long recordsRead() {
        return counts.getRecordsRead();
    }

    /** Counts rows that have left a step of the job, which may be named more than once. */
    public void addStepRows(String step, long rows) {
        counts.addSteps(StepRows.newBuilder().setStep(step).setRows(rows));
    }

    public void addWritten(long records, long bytes) {
        counts.setRecordsWritten(counts.getRecordsWritten() + records)
                .setBytesWritten(counts.getBytesWritten() + bytes);
    }

    public void addSpilled(long bytes) {
        counts.setBytesSpilled(counts.getBytesSpilled() + bytes);
    }

    public void addSkipped(SkippedRange range) {
        counts.addSkipped(range);
    }

    public AttemptMetrics total() {
        return counts.build();
    }
}
