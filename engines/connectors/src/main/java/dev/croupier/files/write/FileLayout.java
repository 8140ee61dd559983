package dev.croupier.files.write;

import dev.croupier.commit.SaveMode;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.WriteSpec;
import dev.croupier.storage.Hive;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a step's rows become files.
 *
 * @param keys the columns that become folders
 * @param columns the others, which the files hold
 * @param targetFileSize in bytes, or 0 for none
 */
public record FileLayout(
        OutputFormat format, List<Value> keys, List<Value> columns, List<String> sortBy, long targetFileSize)
        implements Serializable {
    static FileLayout of(WriteSpec step, Schema schema, List<Value> constants) {
        Format format = step.format();
        List<Column> keys = keys(step.partitionBy(), schema);
        List<Column> columns = schema.columns().stream()
                .filter(column -> !keys.contains(column))
                .toList();
        if (columns.isEmpty()) {
            throw JobFailure.invalidJob("partitionBy takes every column, and leaves none for the files");
        }
        if (format == Format.TEXT && columns.size() > 1) {
            throw JobFailure.invalidJob("text takes one column, and there are " + columns.size() + ": "
                    + Sql.list(columns, Column::name) + ". Select one, or write csv");
        }
        if (keys.isEmpty() && step.mode() == SaveMode.OVERWRITE_PARTITIONS) {
            throw JobFailure.invalidJob("overwritePartitions needs partitionBy. To replace it all, use overwrite");
        }
        boolean joinsData = step.mode() == SaveMode.APPEND || step.mode() == SaveMode.OVERWRITE_PARTITIONS;
        if (step.options().get(WriteSpec.MERGE_SCHEMA, Boolean.class).isPresent()
                && (!joinsData || format == Format.TEXT)) {
            throw JobFailure.invalidJob(
                    "options.mergeSchema applies only to append and overwritePartitions, of parquet,"
                            + " csv or json. Remove it");
        }
        return new FileLayout(
                OutputFormat.of(format, step.options()),
                keys.stream().map(Value::of).toList(),
                Stream.concat(columns.stream().map(Value::of), constants.stream())
                        .toList(),
                step.sortBy(),
                step.targetFileSize());
    }

    public FileLayout with(List<Value> otherKeys, List<Value> otherColumns) {
        return new FileLayout(format, otherKeys, otherColumns, sortBy, targetFileSize);
    }

    /** The type of each column of the table by its name, with those of the folders last. */
    Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        Stream.concat(columns.stream(), keys.stream())
                .forEach(value -> types.put(value.name(), value.type().sql()));
        return types;
    }

    /** The folder, below the output, of the rows whose keys have these values. */
    String folder(List<@Nullable String> values) {
        int empty = values.indexOf("");
        if (empty >= 0) {
            String name = keys.get(empty).name();
            throw JobFailure.badData("the column " + name + " of partitionBy holds empty text, for which there is no"
                    + " folder that other engines read. Select nullif(" + name
                    + ", '') to have it NULL, or a word in its place");
        }
        return IntStream.range(0, keys.size())
                .mapToObj(index -> Hive.folder(keys.get(index).name(), values.get(index)) + "/")
                .collect(Collectors.joining());
    }

    /** The column that an item of a step's field names, in double quotes or not. */
    public static String column(List<String> names, String field, String name) {
        return Stream.of(name, name.replaceFirst("(?s)^\"(.*)\"$", "$1").replace("\"\"", "\""))
                .flatMap(spelling ->
                        names.stream().filter(known -> Sql.fold(known).equals(Sql.fold(spelling))))
                .findFirst()
                .orElseThrow(() -> JobFailure.invalidJob(field + " takes names of columns, and there is no " + name
                        + " among " + String.join(", ", names)));
    }

    private static List<Column> keys(List<String> names, Schema schema) {
        List<Column> keys = new ArrayList<>();
        for (String name : names) {
            Column key =
                    schema.find(column(schema.names(), "partitionBy", name)).orElseThrow();
            if (keys.contains(key)) {
                throw JobFailure.invalidJob("partitionBy names " + name + " twice");
            }
            if (!(DataType.of(key.type()) instanceof DataType.Scalar)
                    || key.type().matches("BLOB|VARIANT")) {
                throw JobFailure.invalidJob("partitionBy cannot name a folder after " + name + ", which is "
                        + key.type() + ". Select a plain value from it first");
            }
            if (Hive.isHidden(Hive.folder(key.name(), null))) {
                throw JobFailure.invalidJob("readers would skip the folders of " + name + ". Rename the column");
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }
}
