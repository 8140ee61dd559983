package dev.croupier.tables.write;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Session;
import dev.croupier.files.parquet.ColumnMetrics;
import dev.croupier.files.parquet.Extent;
import dev.croupier.files.parquet.Footer;
import dev.croupier.files.write.FileLayout;
import dev.croupier.files.write.PartWriter;
import dev.croupier.files.write.RowSink;
import dev.croupier.files.write.Value;
import dev.croupier.lineage.TaskContext;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.TableFiles;
import dev.croupier.tables.model.WriteLayout;
import dev.croupier.tables.model.WrittenFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of a {@link TableOutput}. Its files go straight to their place, where they count for nothing until a
 * commit names them.
 *
 * @param prefix starts the name of each file of this run of the driver
 * @param names the table's name of each column of the layout
 */
public record TableSink(Location folder, String prefix, FileLayout layout, List<Key> keys, List<String> names)
        implements RowSink<TableSink.Stored> {

    /** No reader takes a value from a folder's name, so that need only be safe. */
    private static final int LONGEST_NAME = 64;

    /**
     * The SQL of a part of the partition.
     *
     * @param folder what its folders are called, if it has any
     */
    public record Key(@Nullable String folder, String sql, WriteLayout.@Nullable Transform transform)
            implements Serializable {}

    /** What one attempt has written. */
    public record Stored(List<WrittenFile> files) implements Serializable {}

    @Override
    public Stored write(String query, TaskContext task, Session session) throws IOException {
        TableFiles files = new TableFiles(task.storages(), task.scratch());
        List<WrittenFile> written = new ArrayList<>();
        writer(session, task.scratch(), task.engineMemory(), (file, values) -> {
                    String path = String.format(
                            Locale.ROOT,
                            "%s%s%05d-%s-%05d.parquet",
                            folders(values),
                            prefix,
                            task.partition(),
                            task.attemptId(),
                            written.size());
                    WrittenFile described = describe(file, path, values);
                    files.store(file, folder.child(path));
                    written.add(described);
                    task.metrics().addWritten(described.rows(), described.bytes());
                })
                .write(query);
        return new Stored(written);
    }

    PartWriter writer(Session session, Path scratch, long memory, PartWriter.Receiver receiver) {
        List<Value> values = keys.stream()
                .map(key -> new Value(
                        new Column("key", "VARCHAR"),
                        key.transform() == null ? key.sql() : session.nameOf(key.transform()) + "(" + key.sql() + ")"))
                .toList();
        return new PartWriter(layout.with(values, layout.columns()), session, scratch, memory, receiver);
    }

    private WrittenFile describe(Path file, String path, List<@Nullable String> values) throws IOException {
        Footer footer = Footer.read(file, path);
        Map<String, ColumnMetrics> metrics = new HashMap<>();
        ColumnMetrics.of(footer).forEach((index, column) -> metrics.put(names.get(index), column));
        return new WrittenFile(path, Files.size(file), Extent.of(footer).rows(), values, metrics);
    }

    private String folders(List<@Nullable String> values) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < keys.size(); i++) {
            String name = keys.get(i).folder();
            if (name != null) {
                path.append(safe(name))
                        .append('=')
                        .append(safe(requireNonNullElse(values.get(i), "__HIVE_DEFAULT_PARTITION__")))
                        .append('/');
            }
        }
        return path.toString();
    }

    private static String safe(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_NAME)).replaceAll("[^\\w.-]", "_");
    }
}
