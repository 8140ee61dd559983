package dev.croupier.table.write;

import dev.croupier.crd.FileFormat;
import dev.croupier.crd.Quantities;
import dev.croupier.crd.WriteMode;
import dev.croupier.crd.WriteStep;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Hive;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Sql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a step's rows become files.
 *
 * @param keys the columns that become folders
 * @param columns the others, which the files hold
 * @param targetFileSize in bytes, or 0 for none
 */
record Layout(Format format, List<Column> keys, List<Column> columns, List<String> sortBy, long targetFileSize)
        implements Serializable {
    static Layout of(WriteStep step, Schema schema) {
        if (step.format() == null
                && String.valueOf(step.path()).matches("(?i).*\\.(csv|tsv|json|jsonl|ndjson|txt)(\\.gz)?/?")) {
            throw JobFailure.invalidJob(
                    step.path() + " would be a folder of Parquet files, whatever its name. Set format");
        }
        FileFormat format = Objects.requireNonNullElse(step.format(), FileFormat.PARQUET);
        List<Column> keys = keys(Objects.requireNonNullElse(step.partitionBy(), List.of()), schema);
        List<Column> columns = schema.columns().stream()
                .filter(column -> !keys.contains(column))
                .toList();
        if (columns.isEmpty()) {
            throw JobFailure.invalidJob("partitionBy takes every column, and leaves none for the files");
        }
        if (format == FileFormat.TEXT && columns.size() > 1) {
            throw JobFailure.invalidJob("text takes one column, and there are " + columns.size() + ": "
                    + Sql.list(columns, Column::name) + ". Select one, or write csv");
        }
        if (keys.isEmpty() && step.mode() == WriteMode.OVERWRITE_PARTITIONS) {
            throw JobFailure.invalidJob("overwritePartitions needs partitionBy. To replace it all, use overwrite");
        }
        return new Layout(
                Format.of(format, step.options()),
                keys,
                columns,
                List.copyOf(Objects.requireNonNullElse(step.sortBy(), List.of())),
                targetFileSize(step.targetFileSize()));
    }

    /** The folder, below the output, of the rows whose keys have these values. */
    String folder(List<@Nullable String> values) {
        return IntStream.range(0, keys.size())
                .mapToObj(index -> Hive.folder(keys.get(index).name(), values.get(index)) + "/")
                .collect(Collectors.joining());
    }

    private static List<Column> keys(List<String> names, Schema schema) {
        List<Column> keys = new ArrayList<>();
        for (String name : names) {
            Column key = schema.find(name)
                    .or(() -> schema.find(
                            name.replaceFirst("(?s)^\"(.*)\"$", "$1").replace("\"\"", "\"")))
                    .orElseThrow(() -> JobFailure.invalidJob("partitionBy takes names of columns, and there is no "
                            + name + " among " + String.join(", ", schema.names())));
            if (keys.contains(key)) {
                throw JobFailure.invalidJob("partitionBy names " + name + " twice");
            }
            if (Types.isNested(key) || key.type().equals("BLOB")) {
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

    private static long targetFileSize(@Nullable String quantity) {
        if (quantity == null) {
            return 0;
        }
        try {
            long bytes = Quantities.bytes(quantity);
            if (bytes < 1024) {
                throw JobFailure.invalidJob("targetFileSize " + quantity + " is less than 1Ki. Add a unit: 128Mi");
            }
            return bytes;
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("targetFileSize: " + e.getMessage());
        }
    }
}
