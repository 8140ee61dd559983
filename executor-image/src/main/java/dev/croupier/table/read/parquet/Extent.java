package dev.croupier.table.read.parquet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The little of a footer that planning needs, since a driver holds it for every file.
 *
 * @param groupEnds the row at which each row group ends
 * @param leaves for each leaf column, one chunk that has the decoded size of all its chunks
 */
public record Extent(List<Long> groupEnds, List<Footer.Chunk> leaves) {
    public static Extent of(Footer footer) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        footer.rowGroups().stream()
                .flatMap(group -> group.chunks().stream())
                .forEach(chunk -> sizes.merge(chunk.path(), chunk.decodedBytes(), Long::sum));
        return new Extent(
                footer.rowGroups().stream().map(Footer.RowGroup::end).toList(),
                sizes.entrySet().stream()
                        .map(size -> new Footer.Chunk(size.getKey(), 0, 0, size.getValue()))
                        .toList());
    }

    public long rows() {
        return groupEnds.isEmpty() ? 0 : groupEnds.get(groupEnds.size() - 1);
    }

    /** Roughly what these columns of one row take once decoded, and at least 1. */
    public long bytesInARow(Set<String> foldedNames) {
        long bytes = leaves.stream()
                .filter(leaf -> leaf.belongsToAny(foldedNames))
                .mapToLong(Footer.Chunk::decodedBytes)
                .sum();
        return Math.max(1, bytes / Math.max(1, rows()));
    }
}
