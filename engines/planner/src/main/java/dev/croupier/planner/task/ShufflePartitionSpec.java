package dev.croupier.planner.task;

import java.io.Serializable;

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

    int fromMap(int maps) {
        return (int) ((long) maps * slice / slices);
    }

    int toMap(int maps) {
        return (int) ((maps * (slice + 1L)) / slices);
    }
}
