package dev.croupier.sql.task;

import java.io.Serializable;

/** What one task reads of a shuffle: the buckets from {@code from} to before {@code to}, of one slice of the maps. */
public record Portion(int from, int to, int slice, int slices) implements Serializable {
    /** The buckets, of all maps. */
    public static Portion of(int from, int to) {
        return new Portion(from, to, 0, 1);
    }

    /** The same buckets, of one slice of the maps. */
    public Portion sliced(int slice, int slices) {
        return new Portion(from, to, slice, slices);
    }

    int fromMap(int maps) {
        return (int) ((long) maps * slice / slices);
    }

    int toMap(int maps) {
        return (int) ((maps * (slice + 1L)) / slices);
    }
}
