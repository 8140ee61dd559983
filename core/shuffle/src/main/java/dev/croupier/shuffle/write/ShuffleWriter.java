package dev.croupier.shuffle.write;

import java.io.IOException;
import java.io.InputStream;

/** Takes one map attempt's output. A bucket holds any number of segments, which reach a reader whole and in order. */
public interface ShuffleWriter {
    /**
     * Appends all that is left in {@code content} as a segment. A bucket below the last one starts a new run, each of
     * which costs an index, and a read to every reducer.
     */
    void addSegment(int bucket, InputStream content) throws IOException;

    /** Counts records towards the attempt's map status, and what they take in memory, or 0 if that is not known. */
    void addRecords(long records, long dataBytes);
}
