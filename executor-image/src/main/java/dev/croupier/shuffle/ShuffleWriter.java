package dev.croupier.shuffle;

import java.io.IOException;
import java.nio.file.Path;

/** Takes one map attempt's output. A bucket holds any number of segments, which reach a reader whole and in order. */
public interface ShuffleWriter {
    /** Appends a copy of {@code file} as a segment. Buckets come in ascending order. */
    void addSegment(int bucket, Path file) throws IOException;

    /** Counts records towards the attempt's map status. */
    void addRecords(long records);
}
