package dev.croupier.files.parquet;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The little of a footer that planning needs, since a driver holds it for every file.
 *
 * @param groupEnds the row at which each row group ends
 * @param columns the size of each column, over all row groups
 */
public record Extent(List<Long> groupEnds, List<Size> columns) {
    public static final Extent EMPTY = new Extent(List.of(), List.of());

    /** What a column takes in memory, roughly, and how its values are spread. */
    public record Size(long decodedBytes, Spread spread) {
        /** Of the column in two files. */
        public Size and(Size other) {
            return new Size(decodedBytes + other.decodedBytes, spread.and(other.spread));
        }
    }

    public static Extent of(Footer footer) {
        List<Footer.RowGroup> groups = footer.rowGroups();
        long[] decoded = new long[footer.columns().size()];
        for (Footer.RowGroup group : groups) {
            for (Footer.Chunk chunk : group.chunks()) {

                decoded[chunk.column()] += chunk.decodedBytes();
            }
        }
        return new Extent(
                groups.stream().map(Footer.RowGroup::end).toList(),
                IntStream.range(0, decoded.length)
                        .mapToObj(column -> new Size(decoded[column], Spread.of(footer, column)))
                        .toList());
    }

    public long rows() {
        return groupEnds.isEmpty() ? 0 : groupEnds.get(groupEnds.size() - 1);
    }

    /** Roughly what these columns of one row take once decoded, and at least 1. */
    public long bytesInARow(Set<Integer> indexes) {
        return Math.max(
                1,
                indexes.stream().map(columns::get).mapToLong(Size::decodedBytes).sum() / Math.max(1, rows()));
    }
}
