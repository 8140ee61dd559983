package dev.croupier.lineage;

import java.util.Arrays;
import java.util.List;

/**
 * What the maps of a shuffle wrote. It is advice: a map that is lost later may come out differently, so a plan that is
 * made from it must be right whatever the buckets hold.
 *
 * @param bucketBytes for each bucket, over all maps
 * @param dataBytes what the records take in memory, or 0 if the engine does not say
 */
public record ShuffleSizes(List<Long> bucketBytes, long records, long dataBytes) {
    public ShuffleSizes {
        bucketBytes = List.copyOf(bucketBytes);
    }

    /** Spreads evenly whatever part of {@code totalBytes} is not in {@code measured}, having been out of reach. */
    public static ShuffleSizes of(long[] measured, long totalBytes, long records, long dataBytes) {
        long unmeasured = Math.max(0, totalBytes - Arrays.stream(measured).sum());
        return new ShuffleSizes(
                Arrays.stream(measured)
                        .mapToObj(bytes -> bytes + unmeasured / measured.length)
                        .toList(),
                records,
                dataBytes);
    }

    public long bytes() {
        return bucketBytes.stream().mapToLong(Long::longValue).sum();
    }
}
