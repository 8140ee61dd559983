package dev.croupier.tables.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.OutputMode;
import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Nested;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.FormatOptions;
import dev.croupier.files.Specs;
import dev.croupier.files.WriteSpec;
import dev.croupier.files.write.Conformance;
import dev.croupier.files.write.DataType;
import dev.croupier.files.write.FileLayout;
import dev.croupier.files.write.OutputFormat;
import dev.croupier.files.write.TableOutputFormat;
import dev.croupier.files.write.Value;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableLog;
import dev.croupier.tables.model.TableVersion;
import dev.croupier.tables.model.WriteLayout;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The driver's side of a write to a table: it fits the rows to its columns, and has tasks store them. */
public final class TableOutput {
    private static final long DEFAULT_FILE_BYTES = 128 << 20;

    private final TableLog log;
    private final TableVersion base;
    private final WriteStep step;
    private final WriteLayout layout;
    private final JobEnvironment environment;
    private final Session session;
    private final TableCommit commit;

    /**
     * Checks the step against the table, and changes nothing.
     *
     * @param existing the version to write onto, or nothing to create the table with the columns of {@code rows}
     * @param isRead whether the rows depend on that version
     */
    public TableOutput(
            TableLog log,
            Optional<TableVersion> existing,
            boolean isRead,
            WriteStep step,
            Schema rows,
            JobEnvironment environment,
            Session session) {
        this.log = log;
        this.step = step;
        this.environment = environment;
        this.session = session;
        OutputMode mode = requireNonNullElse(step.mode(), OutputMode.ERROR);
        if (mode == OutputMode.MERGE ? step.keys() == null : step.keys() != null || step.deleteWhen() != null) {
            throw JobFailure.invalidJob("mode merge needs keys, and keys and deleteWhen need mode merge");
        }
        List<String> partitionBy = requireNonNullElse(step.partitionBy(), List.of());
        base = existing.orElseGet(() -> log.unborn(DataType.fieldsOf(rows), partitionBy));
        layout = base.layout(mode);
        List<String> keys =
                layout.keys().stream().map(WriteLayout.Key::spelling).toList();
        if (existing.isPresent() && step.partitionBy() != null && !loosely(keys).equals(loosely(partitionBy))) {
            throw new JobFailure(
                    FailureReason.OUTPUT_EXISTS,
                    log.name() + " is partitioned by " + keys + ", not " + partitionBy + ". Leave partitionBy out");
        }
        if (keys.isEmpty() && mode == OutputMode.OVERWRITE_PARTITIONS) {
            throw JobFailure.invalidJob(
                    "overwritePartitions needs a table that has partitions. To replace it all, use overwrite");
        }
        environment.storages().of(layout.folder()).checkWritable(layout.folder());
        commit = new TableCommit(log, base, existing.isEmpty(), isRead, mode, layout, environment);
    }

    public TableCommit commit() {
        return commit;
    }

    public TableVersion base() {
        return base;
    }

    /** The SQL of each of the table's columns, over rows with these. What they lack has its default, or is NULL. */
    public List<Value> conform(Schema rows) {
        Conformance conformance = new Conformance(
                log.name(),
                false,
                (fault, remedy, isNewColumn) -> new JobFailure(
                        FailureReason.OUTPUT_EXISTS,
                        fault + ". " + remedy + ", or first change the table with the engine that keeps it"));
        Stream<Value> defaults = base.schema().fields().stream()
                .filter(field -> layout.defaults().containsKey(field.name())
                        && rows.find(field.name()).isEmpty())
                .map(field -> new Value(
                        field.column(), "CAST(" + layout.defaults().get(field.name()) + " AS " + field.scalar() + ")"));
        return conformance.apply(
                Stream.concat(rows.columns().stream().map(Value::of), defaults).toList(),
                base.schema().fields().stream().map(TableField::typed).toList());
    }

    /** Takes the checked SQL of each ordering. It has DuckDB refuse what it cannot write before any task starts. */
    public TableSink sink(Schema rows, List<String> sortBy) {
        Map<String, String> values = conform(rows).stream().collect(Collectors.toMap(Value::name, Value::sql));
        Set<String> inFolders = layout.keys().stream()
                .filter(key -> layout.hiveStyle())
                .map(key -> key.source().get(0))
                .collect(Collectors.toSet());
        List<TableField> stored = base.schema().fields().stream()
                .filter(field -> !inFolders.contains(field.name()))
                .toList();
        if (stored.isEmpty()) {
            throw JobFailure.invalidJob("partitionBy takes every column, and leaves none for the files");
        }
        FormatOptions options = Specs.options(step.options());
        if (options.values().containsKey(WriteSpec.MERGE_SCHEMA)) {
            throw JobFailure.invalidJob(
                    "options.mergeSchema does not apply to a table. Add the columns with the engine that keeps it");
        }
        long fileBytes = Specs.targetFileSize(step.targetFileSize());
        TableSink sink = new TableSink(
                layout.folder(),
                commit.prefix(),
                new FileLayout(
                        new TableOutputFormat(OutputFormat.of(Format.PARQUET, options), StoredForm.fieldIds(stored)),
                        List.of(),
                        stored.stream()
                                .map(field ->
                                        StoredForm.of(field, requireNonNull(values.get(field.name())), log.name()))
                                .toList(),
                        sortBy,
                        fileBytes == 0 ? DEFAULT_FILE_BYTES : fileBytes),
                layout.keys().stream().map(key -> key(key, values)).toList(),
                stored.stream().map(TableField::name).toList());
        Uncheck.run(() -> sink.writer(
                        session, environment.scratch(), environment.driverMemory(), (file, keys) -> Files.delete(file))
                .writeEmpty(rows));
        return sink;
    }

    private TableSink.Key key(WriteLayout.Key key, Map<String, String> values) {
        TableField column = base.schema().find(key.source().get(0)).orElseThrow();
        String value = StoredForm.of(column, requireNonNull(values.get(column.name())), log.name())
                .sql();
        return new TableSink.Key(
                layout.hiveStyle() ? column.stored().name() : null,
                key.template().formatted(key.source().stream().skip(1).reduce(value, Nested::member)),
                key.transform().orElse(null));
    }

    /** Without the case, the blanks, the quotes, and the plural that Spark gives to transforms. */
    private static List<String> loosely(List<String> keys) {
        return keys.stream()
                .map(key -> Sql.fold(key)
                        .replaceAll("[\\s\"]", "")
                        .replace("s(", "(")
                        .replaceFirst("\\((.*),(\\d+)\\)$", "($2,$1)"))
                .toList();
    }
}
