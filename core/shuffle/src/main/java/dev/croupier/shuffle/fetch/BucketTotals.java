package dev.croupier.shuffle.fetch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The bytes in each bucket of a shuffle, added up volume by volume. */
public final class BucketTotals {
    private final long[] bytes;
    private final long[] mostOnOneVolume;
    private final List<String> fullestVolumes;

    public BucketTotals(int buckets) {
        bytes = new long[buckets];
        mostOnOneVolume = new long[buckets];
        fullestVolumes = new ArrayList<>(Collections.nCopies(buckets, ""));
    }

    /** Takes all that one volume has of each bucket. */
    public void add(String volumeId, long[] held) {
        for (int bucket = 0; bucket < bytes.length; bucket++) {
            bytes[bucket] += held[bucket];
            if (held[bucket] > mostOnOneVolume[bucket]) {
                mostOnOneVolume[bucket] = held[bucket];
                fullestVolumes.set(bucket, volumeId);
            }
        }
    }

    public long[] bytes() {
        return bytes.clone();
    }

    /** For each bucket the volume that has over half of it, or "". */
    public List<String> volumes() {
        return IntStream.range(0, bytes.length)
                .mapToObj(bucket -> mostOnOneVolume[bucket] > bytes[bucket] / 2 ? fullestVolumes.get(bucket) : "")
                .toList();
    }
}
