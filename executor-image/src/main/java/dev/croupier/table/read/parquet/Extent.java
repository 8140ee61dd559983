package dev.croupier.table.read.parquet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * The little of a footer that planning needs, since a driver holds it for every file.
 *
 * @param groupEnds the row at which each row group ends
 * @param leaves for each leaf column, one chunk that has the sizes of all its chunks
 */
public record Extent(List<Long> groupEnds, List<Footer.Chunk> leaves) {
    public static Extent of(Footer footer) {
        Map<String, Footer.Chunk> leaves = new LinkedHashMap<>();
        for (Footer.RowGroup group : footer.rowGroups()) {
            group.chunks().forEach(chunk -> leaves.merge(chunk.path(), chunk, Extent::sum));
        }
        return new Extent(footer.rowGroups().stream().map(Footer.RowGroup::end).toList(), List.copyOf(leaves.values()));
    }

    public long rows() {
        return groupEnds.isEmpty() ? 0 : groupEnds.get(groupEnds.size() - 1);
    }

    /** Roughly what these columns of one row take once decoded, and at least 1. */
    public long bytesInARow(Set<String> foldedNames) {
        return Math.max(1, total(foldedNames, Footer.Chunk::decodedBytes) / Math.max(1, rows()));
    }

    /** What these columns take in the file. */
    public long storedBytes(Set<String> foldedNames) {
        return total(foldedNames, Footer.Chunk::length);
    }

    private long total(Set<String> foldedNames, ToLongFunction<Footer.Chunk> size) {
        return leaves.stream()
                .filter(leaf -> leaf.belongsToAny(foldedNames))
                .mapToLong(size)
                .sum();
    }

    private static Footer.Chunk sum(Footer.Chunk first, Footer.Chunk next) {
        return new Footer.Chunk(
                first.path(),
                first.offset(),
                first.length() + next.length(),
                first.decodedBytes() + next.decodedBytes());
    }
}
