package dev.croupier.planner.task;

import dev.croupier.lineage.ShuffleSizes;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one task reads of a shuffle: the buckets from {@code from} to before {@code to}, of one slice of the maps. */
public record ShufflePartitionSpec(int from, int to, int slice, int slices) implements Serializable {
    /** The buckets, of all maps. */
    public static ShufflePartitionSpec of(int from, int to) {
        return new ShufflePartitionSpec(from, to, 0, 1);
    }

    /** The same buckets, of one slice of the maps. */
    public ShufflePartitionSpec sliced(int slice, int slices) {
        return new ShufflePartitionSpec(from, to, slice, slices);
    }

    /** The volume that has over half of what it reads, or "". The maps of a slice are taken to be alike in size. */
    public String preferredVolume(ShuffleSizes sizes) {
        Map<String, Long> shares = new HashMap<>();
        if (slices > 1) {
            List<String> maps = sizes.mapVolumes();
            maps.subList(fromMap(maps.size()), toMap(maps.size()))
                    .forEach(volume -> shares.merge(volume, 1L, Long::sum));
        } else {
            for (int bucket = from; bucket < to; bucket++) {
                shares.merge(
                        sizes.bucketVolumes().get(bucket), sizes.bucketBytes().get(bucket), Long::sum);
            }
        }
        long half = shares.values().stream().mapToLong(Long::longValue).sum() / 2;
        return shares.entrySet().stream()
                .filter(share -> share.getValue() > half)
                .map(Map.Entry::getKey)
                .findAny()
                .orElse("");
    }

    int fromMap(int maps) {
        return (int) ((long) maps * slice / slices);
    }

    int toMap(int maps) {
        return (int) ((maps * (slice + 1L)) / slices);
    }
}
