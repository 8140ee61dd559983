package dev.croupier.table.read.parquet;

import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the footer of a Parquet file says of its columns and row groups. */
public record Footer(Schema schema, List<RowGroup> rowGroups) {
    /** The rows from {@code start} up to, and not at, {@code end}. */
    public record RowGroup(long start, long end, List<Chunk> chunks) {}

    /**
     * One leaf column of one row group.
     *
     * @param path the names from the column down to the leaf, with commas between
     * @param decodedBytes roughly its size in memory
     */
    public record Chunk(String path, long offset, long length, long decodedBytes) {
        /** Errs towards true for a name that has a comma. */
        public boolean belongsToAny(Set<String> foldedNames) {
            for (int comma = path.indexOf(", "); comma >= 0; comma = path.indexOf(", ", comma + 1)) {
                if (foldedNames.contains(path.substring(0, comma))) {
                    return true;
                }
            }
            return foldedNames.contains(path);
        }
    }

    private record Entry(long rowGroup, long rows, Chunk chunk) {}

    /** Reads a local file, of which only the footer need be there. */
    public static Footer read(Path file, Session session) {
        Schema schema = session.describe("SELECT * FROM " + table(file));
        List<Entry> entries = session.query(
                "SELECT row_group_id, row_group_num_rows, path_in_schema,"
                        + " least(nullif(dictionary_page_offset, 0), nullif(data_page_offset, 0)),"
                        + " total_compressed_size, greatest(total_uncompressed_size, 8 * num_values)"
                        + " FROM parquet_metadata(" + Sql.literal(file.toString()) + ")",
                row -> new Entry(
                        row.getLong(1),
                        row.getLong(2),
                        new Chunk(
                                Sql.fold(row.getString(3)).intern(), row.getLong(4), row.getLong(5), row.getLong(6))));
        List<RowGroup> rowGroups = new ArrayList<>();
        long start = 0;
        for (List<Entry> group : entries.stream()
                .collect(Collectors.groupingBy(Entry::rowGroup, TreeMap::new, Collectors.toList()))
                .values()) {
            long end = start + group.get(0).rows();
            if (end > start) {
                rowGroups.add(new RowGroup(
                        start, end, group.stream().map(Entry::chunk).toList()));
            }
            start = end;
        }
        return new Footer(schema, List.copyOf(rowGroups));
    }

    /** The table function that reads a local file, whose path must hold nothing that DuckDB takes for a glob. */
    public static String table(Path file) {
        return "read_parquet(" + Sql.literal(file.toString()) + ", hive_partitioning = false)";
    }
}
