package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.rows.Outgrown;
import dev.croupier.files.rows.RowCursor;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Scalar;
import dev.croupier.lineage.TaskContext;
import dev.croupier.lines.TextFile;
import dev.croupier.storage.Storages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows that a {@link RowScan} of the same fields skips. A task takes a run of that scan's partitions, one at a time,
 * so that it counts lines as it goes.
 */
record RejectScan(RowFields read, List<List<Slice<RowInput>>> slices, int taskSlots) implements Scan {
    static final Schema SCHEMA = new Schema(List.of(
            new Column("file", "VARCHAR"),
            new Column("line", "BIGINT"),
            new Column("text", "VARCHAR"),
            new Column("error", "VARCHAR")));

    /** A task that finds a bad row has to count the lines before its run, so more tasks would read much more. */
    private static final int MAX_TASKS = 16;

    @Override
    public int partitions() {
        return Math.min(slices.size(), Math.min(taskSlots, MAX_TASKS));
    }

    /** Bad rows are taken to be few. */
    @Override
    public long bytes() {
        return 0;
    }

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) {
        List<String> queries = new ArrayList<>(List.of(SCHEMA.emptyQuery()));
        LineCounter counter = new LineCounter(task.storages());
        for (int batch = firstBatch(partition); batch < firstBatch(partition + 1); batch++) {
            List<Slice<RowInput>> group = slices.get(batch);
            List<Long> offsets = new ArrayList<>();
            if (group.isEmpty()) {
                continue;
            }
            String kept = Sql.literal(folder.resolve(batch + ".parquet").toString());
            long count = session.execute(
                    "COPY (" + copy(group, task.storages(), folder.resolve("rows"), offsets) + ") TO " + kept);
            if (count > 0) {
                checkNotOutgrown(kept, group, session);
                // Only the first slice of a batch can start in the middle of a file.
                long before = counter.linesBefore(group.get(0).file(), offsets.get(0));
                queries.add("SELECT ["
                        + Sql.list(
                                group, slice -> Sql.literal(slice.file().file().path()))
                        + "][slice + 1], line + if(slice = 0, " + before + ", 0), text, error FROM read_parquet("
                        + kept + ", hive_partitioning = false)");
            }
        }
        return () -> "SELECT * FROM (" + String.join(" UNION ALL ", queries) + ")";
    }

    private static void checkNotOutgrown(String kept, List<Slice<RowInput>> slices, Session session) {
        List<Integer> outgrown = session.query(
                "SELECT slice FROM read_parquet(" + kept + ", hive_partitioning = false) WHERE error = "
                        + Sql.literal(Outgrown.PROBLEM) + " LIMIT 1",
                row -> row.getInt(1));
        if (!outgrown.isEmpty()) {
            throw Outgrown.failure(slices.get(outgrown.get(0)).file().file().path());
        }
    }

    private int firstBatch(int partition) {
        return (int) ((long) slices.size() * partition / partitions());
    }

    /** Spools the rows that may be bad, with their text and their problem after their fields. Returns the query of those that are. */
    private String copy(List<Slice<RowInput>> slices, Storages storages, Path path, List<Long> offsets) {
        int text = read.fields().size();
        List<Field> fields = Stream.concat(
                        read.fields().stream(),
                        Stream.of("text", "problem").map(name -> new Field(name, Scalar.text())))
                .toList();
        try (Spool spool = slices.get(0).file().format().spool(path, new Spool.Contents(fields, slices.size(), true))) {
            for (Slice<RowInput> slice : slices) {
                offsets.add(copy(slice, offsets.size(), storages, spool));
            }
            RowFields spooled = read.readFrom(spool);
            return "SELECT slice, line, " + Spool.column(text) + " AS text, coalesce(" + Spool.column(text + 1) + ", "
                    + spooled.problem() + ") AS error FROM " + spooled.over(spool.finish())
                    + " WHERE error IS NOT NULL";
        }
    }

    private long copy(Slice<RowInput> slice, int index, Storages storages, Spool target) {
        TextFile file = slice.file().text(storages);
        boolean canFail = read.canFail();
        try (RowCursor rows = slice.file().format().rows(file, slice.start(), slice.end(), read.fields())) {
            while (rows.next()) {
                if (rows.problem() == null && !canFail) {
                    continue;
                }
                target.startRow(index);

                if (rows.problem() == null) {
                    rows.writeFields(target);
                } else {
                    for (int i = 0; i < read.fields().size(); i++) {
                        target.field(null);
                    }
                }
                target.field(rows.text());
                target.field(rows.problem());
                target.endRow(rows.line());
            }
            slice.file().file().checkUnchanged(storages);
            return rows.firstOffset();
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    /** Counts lines up to ever later offsets, and none of them twice. */
    private static final class LineCounter {
        private final Storages storages;
        private String path = "";
        private long offset;
        private long lines;

        LineCounter(Storages storages) {
            this.storages = storages;
        }

        long linesBefore(RowInput input, long end) {
            TextFile file = input.text(storages);
            if (!file.path().equals(path)) {
                path = file.path();
                offset = 0;
                lines = 0;
            }
            try {
                lines += file.countLines(offset, end);
            } catch (IOException e) {
                throw file.failure(e);
            }
            offset = end;
            return lines;
        }
    }
}
