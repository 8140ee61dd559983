package dev.croupier.tables.delta;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.parquet.Footer;
import dev.croupier.files.parquet.SparseCopy;
import dev.croupier.files.parquet.Values;
import dev.croupier.lines.FileBytes;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.StoredColumns;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultRowBasedColumnarBatch;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;

/** Reads and writes a log's Parquet with DuckDB, since the kernel's own handler needs Hadoop. The actions cross as JSON, as those of a commit do. */
record Checkpoints(LogFiles log, Session session) implements ParquetHandler {
    private static final int ACTIONS_IN_A_BATCH = 1024;

    @Override
    public CloseableIterator<FileReadResult> readParquetFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) {
        return files.flatMap(file ->
                Uncheck.get(() -> batches(file, asJson(log.locate(file.getPath()), schema), schema)));
    }

    @Override
    public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> batches)
            throws IOException {
        Path json = scratch();
        Path parquet = scratch();
        List<TableField> columns = List.of();
        try (BufferedWriter lines = Files.newBufferedWriter(json)) {
            while (batches.hasNext()) {
                FilteredColumnarBatch batch = batches.next();
                columns = DeltaSchemas.of(batch.getData().getSchema(), Map.of()).fields();
                try (CloseableIterator<Row> rows = batch.getRows()) {
                    while (rows.hasNext()) {
                        lines.write(JsonUtils.rowToJson(rows.next()) + "\n");
                    }
                }
            }
        }
        session.execute("COPY (FROM read_json(" + Sql.literal(json.toString())
                + ", format = 'newline_delimited', hive_partitioning = false, columns = {"
                + Sql.list(
                        columns,
                        column -> Sql.literal(column.name()) + ": "
                                + Sql.literal(column.type().sql()))
                + "})) TO " + Sql.literal(parquet.toString()) + " (FORMAT parquet, ROW_GROUP_SIZE 20000)");
        // Any other that has this name holds the same actions.
        log.files().store(parquet, log.locate(path));
        Files.delete(json);
    }

    @Override
    public CloseableIterator<DataFileStatus> writeParquetFiles(
            String folder, CloseableIterator<FilteredColumnarBatch> rows, List<Column> statistics) {
        throw new UnsupportedOperationException("tasks write the data files");
    }

    /** The rows that have any of the wanted actions. */
    private Path asJson(Location file, StructType schema) throws IOException {
        SparseCopy copy = new SparseCopy(
                FileBytes.of(log.files().existing(file), log.files().storages()), scratch());
        Footer footer = copy.footer();
        StoredColumns stored = new StoredColumns(footer, file.toString(), TableSchema.Matching.NAME);
        List<TableField> actions = DeltaSchemas.of(schema, Map.of()).fields();
        Set<Integer> needed = actions.stream()
                .flatMap(action -> stored.indexOf(action).stream())
                .collect(Collectors.toSet());
        copy.fetchAllBut(footer.rowGroups().stream()
                .flatMap(group -> group.chunks().stream())
                .filter(chunk -> !needed.contains(chunk.column()))
                .toList());
        Values values = new Values(footer, copy.path());
        Path json = scratch();
        session.execute("COPY (FROM (SELECT "
                + Sql.list(actions, action -> action.column().from(stored.read(action, values))) + values.from()
                + ") WHERE "
                + actions.stream()
                        .map(action -> Sql.identifier(action.name()) + " IS NOT NULL")
                        .collect(Collectors.joining(" OR "))
                + ") TO " + Sql.literal(json.toString()) + " (FORMAT json)");
        Files.delete(copy.path());
        return json;
    }

    private static CloseableIterator<FileReadResult> batches(FileStatus file, Path json, StructType schema)
            throws IOException {
        BufferedReader reader = Files.newBufferedReader(json);
        Files.delete(json);
        Iterator<String> lines = reader.lines().iterator();
        return new CloseableIterator<>() {
            @Override
            public boolean hasNext() {
                return lines.hasNext();
            }

            @Override
            public FileReadResult next() {
                List<Row> rows = new ArrayList<>();
                do {
                    rows.add(JsonUtils.rowFromJson(lines.next(), schema));
                } while (rows.size() < ACTIONS_IN_A_BATCH && lines.hasNext());
                return new FileReadResult(new DefaultRowBasedColumnarBatch(schema, rows), file.getPath());
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    private Path scratch() {
        return log.files().scratch().resolve(UUID.randomUUID().toString());
    }
}
