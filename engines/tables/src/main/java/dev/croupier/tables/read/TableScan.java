package dev.croupier.tables.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.parquet.Spread;
import dev.croupier.files.parquet.Values;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.OpenScan;
import dev.croupier.files.read.ParquetRows;
import dev.croupier.files.read.Scan;
import dev.croupier.files.read.Slice;
import dev.croupier.lineage.TaskContext;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.StoredColumns;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableFiles;
import dev.croupier.tables.model.TableSchema;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB read the rows of a table's files that have not been deleted.
 *
 * @param needed those of the schema's columns that must have their values
 */
record TableScan(
        Schema schema,
        TableSchema needed,
        @Nullable Column fileColumn,
        List<Condition.Bounds> bounds,
        List<List<Slice<Input>>> slices,
        long bytes)
        implements Scan {

    /** A file, and its place among all of its version. */
    record Input(LiveFile file, int number) implements Serializable {}

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) {
        TableFiles files = new TableFiles(task.storages(), folder);
        DeletedRows deleted = new DeletedRows(files, task, session);
        ParquetRows rows = new ParquetRows(schema, task, session, folder);
        for (Slice<Input> slice : slices.get(partition)) {
            LiveFile file = slice.file().file();
            rows.add(files.existing(file.location()), slice.start(), slice.end(), footer -> {
                StoredColumns stored = new StoredColumns(footer, file.location().toString(), needed.matching());
                return new ParquetRows.Reading(
                        Stream.concat(
                                        needed.fields().stream()
                                                .filter(field ->
                                                        !file.constants().containsKey(field.name())),
                                        DeletedRows.columnsFor(file))
                                .flatMap(field -> stored.indexOf(field).stream())
                                .collect(Collectors.toSet()),
                        spreads -> excludes(stored, spreads),
                        values -> Sql.list(
                                schema.columns(), column -> column.from(value(column, slice.file(), stored, values))),
                        values -> deleted.conditions(file, field -> read(field, file, stored, values)));
            });
        }
        return rows;
    }

    /** The days of a timestamp are those of the date that it may have been widened from. */
    private boolean excludes(StoredColumns stored, IntFunction<Spread> spreads) {
        return bounds.stream()
                .anyMatch(wanted -> needed.find(wanted.column())
                        .flatMap(stored::indexOf)
                        .filter(index -> wanted.exclude(spreads.apply(index)))
                        .isPresent());
    }

    private String value(Column column, Input input, StoredColumns stored, Values values) {
        if (column.equals(TableSource.FILE_NUMBER)) {
            return Integer.toString(input.number());
        } else if (column.equals(fileColumn)) {
            return Sql.literal(input.file().location().toString());
        }
        return needed.find(column.name())
                .map(field -> read(field, input.file(), stored, values))
                .orElse("NULL");
    }

    private static String read(TableField field, LiveFile file, StoredColumns stored, Values values) {
        String constant = file.constants().get(field.name());
        return constant == null ? stored.read(field, values) : "CAST(" + constant + " AS " + field.scalar() + ")";
    }
}
