package dev.croupier.files.write;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has DuckDB write a query's rows to a local folder, and hands each file on, in the order of the rows. */
public final class PartWriter {
    /** Far more than a table has, and far fewer than partitioning by an id makes. */
    private static final int MOST_FOLDERS = 100_000;

    private static final long LARGEST_ROW_GROUP = 128 << 20;
    private static final String SORTED = "__croupier_sorted_rows";
    private static final String POSITION = "__croupier_write_position";

    /** Takes a file away, with the value that each key has in its rows, as text. */
    public interface Receiver {
        void add(Path file, List<@Nullable String> keys) throws IOException;
    }

    /** The rows of one folder, which lie together in the sorted table. */
    private record Run(List<@Nullable String> keys, long first, long rows) {}

    private final FileLayout layout;
    private final List<Value> fields;
    private final Session session;
    private final Path scratch;
    private final String copyOptions;
    private final Receiver receiver;

    public PartWriter(FileLayout layout, Session session, Path scratch, long memory, Receiver receiver) {
        this.layout = layout;
        this.fields = layout.format().fields(layout.columns());
        this.session = session;
        this.scratch = scratch;
        this.receiver = receiver;
        // Encoding a row group takes a few times its size, and a sort leaves little free. A file ends between groups.
        long buffer = Math.min(LARGEST_ROW_GROUP, memory / 24);
        long target = layout.targetFileSize();
        copyOptions = target == 0
                ? layout.format().copyOptions(buffer)
                : layout.format().copyOptions(Math.min(buffer, target / 4)) + ", FILE_SIZE_BYTES " + target;
    }

    /** Runs the query once, and returns its count of rows. No rows give no file. */
    public long write(String query) throws IOException {
        return layout.keys().isEmpty() ? copy(inFileOrder(query), List.of(), false) : writePartitioned(query);
    }

    /** One file with the columns and no rows. Partitioned, it lies where NULL would, so that all depths agree. */
    public void writeEmpty(Schema schema) throws IOException {
        copy(inFileOrder(schema.emptyQuery()), Collections.nCopies(layout.keys().size(), null), true);
    }

    /** Sorts below the conversions, whose results have the columns' names but may be text. */
    private String inFileOrder(String query) {
        String sorted = layout.sortBy().isEmpty()
                ? query
                : "SELECT * FROM (" + query + ") ORDER BY " + String.join(", ", layout.sortBy());
        return "SELECT "
                + Sql.list(
                        fields, field -> field.sql() + " AS " + field.column().identifier())
                + " FROM (" + sorted + ")";
    }

    /**
     * Sorts by folder, which can spill, and then writes one folder at a time. DuckDB's own {@code PARTITION_BY} does
     * not keep the order of rows, and escapes a value in a way that Spark misreads.
     */
    private long writePartitioned(String query) throws IOException {
        List<Value> keys = layout.keys();
        String order = layout.sortBy().isEmpty() ? POSITION : String.join(", ", layout.sortBy());
        // As bytes, so that no collation merges two values.
        String keyValues = each(
                keys,
                index -> "encode(CAST(%s AS VARCHAR)) AS %s"
                        .formatted(keys.get(index).sql(), key(index)));
        String values = each(fields, index -> fields.get(index).sql() + " AS " + value(index));
        session.execute("CREATE OR REPLACE TEMPORARY TABLE " + SORTED + " AS SELECT " + keyValues + ", " + values
                + " FROM (SELECT *, row_number() OVER () AS " + POSITION + " FROM (" + query + ")) ORDER BY "
                + each(keys, PartWriter::key) + ", " + order);
        String select = "SELECT "
                + each(
                        fields,
                        index -> value(index) + " AS "
                                + fields.get(index).column().identifier()) + " FROM " + SORTED;
        long rows = 0;
        for (Run run : runs()) {
            String range = " WHERE %1$s.rowid >= %2$s AND %1$s.rowid < %3$s"
                    .formatted(SORTED, run.first(), run.first() + run.rows());
            rows += copy(select + range, run.keys(), false);
        }
        session.execute("DROP TABLE " + SORTED);
        return rows;
    }

    private List<Run> runs() {
        List<Value> keys = layout.keys();
        List<Run> runs = session.query(
                "SELECT min(rowid) AS first, count(*), " + each(keys, index -> "decode(" + key(index) + ")") + " FROM "
                        + SORTED + " GROUP BY " + each(keys, PartWriter::key) + " ORDER BY first LIMIT "
                        + (MOST_FOLDERS + 1),
                row -> {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int index = 0; index < keys.size(); index++) {
                        values.add(row.getString(3 + index));
                    }
                    return new Run(values, row.getLong(1), row.getLong(2));
                });
        if (runs.size() > MOST_FOLDERS) {
            throw JobFailure.invalidJob("partitionBy makes more than " + MOST_FOLDERS
                    + " folders in one task. Partition by columns with fewer values");
        }
        return runs;
    }

    private long copy(String query, List<@Nullable String> keys, boolean evenIfEmpty) throws IOException {
        Path work = Files.createTempDirectory(scratch, "write");
        Path target = layout.targetFileSize() == 0 ? work.resolve("part") : work;
        long rows =
                session.execute("COPY (" + query + ") TO " + Sql.literal(target.toString()) + " (" + copyOptions + ")");
        for (Path file : Database.written(work)) {
            if (rows > 0 || evenIfEmpty) {
                layout.format().finish(file);
                receiver.add(file, keys);
            } else {
                Files.delete(file);
            }
        }
        Files.delete(work);
        return rows;
    }

    private static String each(List<Value> columns, IntFunction<String> sql) {
        return IntStream.range(0, columns.size()).mapToObj(sql).collect(Collectors.joining(", "));
    }

    private static String key(int index) {
        return "__croupier_folder_" + index;
    }

    private static String value(int index) {
        return "__croupier_field_" + index;
    }
}
