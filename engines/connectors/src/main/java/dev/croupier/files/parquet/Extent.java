package dev.croupier.files.parquet;

import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The little of a footer that planning needs, since a driver holds it for every file.
 *
 * @param groupEnds the row at which each row group ends
 * @param columns the size of each column, over all row groups
 */
public record Extent(List<Long> groupEnds, List<Size> columns) {
    public static final Extent EMPTY = new Extent(List.of(), List.of());

    /** What a column takes in the file and roughly in memory, and how its values are spread. */
    public record Size(long storedBytes, long decodedBytes, Spread spread) {
        /** Of the column in two files. */
        public Size and(Size other) {
            return new Size(
                    storedBytes + other.storedBytes, decodedBytes + other.decodedBytes, spread.and(other.spread));
        }
    }

    public static Extent of(Footer footer) {
        List<Footer.RowGroup> groups = footer.rowGroups();
        long[] stored = new long[footer.columns().size()];
        long[] decoded = new long[stored.length];
        for (Footer.RowGroup group : groups) {
            for (Footer.Chunk chunk : group.chunks()) {
                stored[chunk.column()] += chunk.length();
                decoded[chunk.column()] += chunk.decodedBytes();
            }
        }
        return new Extent(
                groups.stream().map(Footer.RowGroup::end).toList(),
                IntStream.range(0, stored.length)
                        .mapToObj(column -> new Size(stored[column], decoded[column], Spread.of(footer, column)))
                        .toList());
    }

    public long rows() {
        return groupEnds.isEmpty() ? 0 : groupEnds.get(groupEnds.size() - 1);
    }

    /** Roughly what these columns of one row take once decoded, and at least 1. */
    public long bytesInARow(Set<Integer> indexes) {
        return Math.max(1, total(indexes, Size::decodedBytes) / Math.max(1, rows()));
    }

    /** What these columns take in the file. */
    public long storedBytes(Set<Integer> indexes) {
        return total(indexes, Size::storedBytes);
    }

    private long total(Set<Integer> indexes, ToLongFunction<Size> size) {
        return indexes.stream().map(columns::get).mapToLong(size).sum();
    }
}
