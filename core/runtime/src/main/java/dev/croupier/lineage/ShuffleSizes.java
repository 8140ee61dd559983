package dev.croupier.lineage;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MaterializedShuffle;
import dev.croupier.shuffle.fetch.BucketTotals;
import java.util.Arrays;
import java.util.List;

/**
 * What the maps of a shuffle wrote, and where. It is advice: a map that is lost later may come out differently, so a plan
 * that is made from it must be right whatever the buckets hold.
 *
 * @param bucketBytes for each bucket, over all maps
 * @param dataBytes what the records take in memory, or 0 if the engine does not say
 * @param bucketVolumes for each bucket the volume that has most of it, or ""
 * @param mapVolumes the volume of each map, or none if they are on no volumes
 */
public record ShuffleSizes(
        List<Long> bucketBytes, long records, long dataBytes, List<String> bucketVolumes, List<String> mapVolumes) {
    /** Spreads evenly whatever part of the shuffle's bytes is not in {@code totals}, having been out of reach. */
    public static ShuffleSizes of(BucketTotals totals, MaterializedShuffle shuffle) {
        long[] measured = totals.bytes();
        long unmeasured =
                Math.max(0, shuffle.getBytes() - Arrays.stream(measured).sum());
        return new ShuffleSizes(
                Arrays.stream(measured)
                        .mapToObj(bytes -> bytes + unmeasured / measured.length)
                        .toList(),
                shuffle.getRecords(),
                shuffle.getDataBytes(),
                totals.volumes(),
                shuffle.getOutputs().getLocationsList().stream()
                        .map(MapLocation::getVolumeId)
                        .toList());
    }

    public long bytes() {
        return bucketBytes.stream().mapToLong(Long::longValue).sum();
    }
}
