package dev.croupier.lineage;

import dev.croupier.proto.SkippedRange;
import java.util.ArrayList;
import java.util.List;

/**
 * What an attempt moved, counted on its own thread. Task code counts what it reads from and writes to storage; the
 * shuffle counts its own bytes and records. Fetched records are not counted: the status takes them from their writers.
 */
public final class TaskCounters {
    private final List<SkippedRange> skipped = new ArrayList<>();
    private long recordsRead;
    private long bytesRead;
    private long recordsWritten;
    private long bytesWritten;
    private long bytesSpilled;

    public void addRead(long records, long bytes) {
        recordsRead += records;
        bytesRead += bytes;
    }

    public void addWritten(long records, long bytes) {
        recordsWritten += records;
        bytesWritten += bytes;
    }

    public void addSpilled(long bytes) {
        bytesSpilled += bytes;
    }

    public void addSkipped(SkippedRange range) {
        skipped.add(range);
    }

    public List<SkippedRange> skipped() {
        return List.copyOf(skipped);
    }

    public long recordsRead() {
        return recordsRead;
    }

    public long bytesRead() {
        return bytesRead;
    }

    public long recordsWritten() {
        return recordsWritten;
    }

    public long bytesWritten() {
        return bytesWritten;
    }

    public long bytesSpilled() {
        return bytesSpilled;
    }
}
