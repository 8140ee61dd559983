package dev.croupier.shuffle.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Takes one map attempt's output. A bucket holds any number of segments, which reach a reader whole and in order. */
public interface ShuffleWriter {
    /** Appends a copy of {@code file} as a segment. Buckets come in ascending order. */
    default void addSegment(int bucket, Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            addSegment(bucket, content);
        }
    }

    /** As {@link #addSegment(int, Path)}, with all that is left in {@code content}. */
    void addSegment(int bucket, InputStream content) throws IOException;

    /** Counts records towards the attempt's map status. */
    void addRecords(long records);
}
