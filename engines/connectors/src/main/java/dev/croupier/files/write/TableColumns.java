package dev.croupier.files.write;

import static java.util.Objects.requireNonNull;

import dev.croupier.commit.OutputCommitter.LastWrite;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.FormatOptions;
import dev.croupier.files.ReadSpec;
import dev.croupier.files.WriteSpec;
import dev.croupier.files.read.Source;
import dev.croupier.files.write.DataType.Field;
import dev.croupier.lineage.JobEnvironment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the columns of the data at an output. Parquet files have their types. Folders, CSV and JSON have none, so theirs
 * are those in the last write's record, or else whatever the step brings.
 */
final class TableColumns {
    /** The files of one write have one schema, and a table that has had many writes is not read for each. */
    private static final int MOST_FILES = 64;

    private static final Pattern WRITE_ID = Pattern.compile("\\p{XDigit}{16}|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}");

    private final ExistingData data;
    private final Optional<LastWrite> last;
    private final JobEnvironment environment;
    private final Session session;

    TableColumns(ExistingData data, Optional<LastWrite> last, JobEnvironment environment, Session session) {
        Set<String> paths = Set.copyOf(data.paths());
        this.data = data;
        this.last = last.filter(
                write -> write.paths().isEmpty() || write.paths().stream().anyMatch(paths::contains));
        this.environment = environment;
        this.session = session;
    }

    /** The layout with the table's columns. */
    FileLayout conform(FileLayout layout, WriteSpec step) {
        if (data.paths().isEmpty() || layout.format() instanceof TextOutputFormat) {
            return layout;
        }
        boolean merge =
                step.options().get(WriteSpec.MERGE_SCHEMA, Boolean.class).orElse(false);
        Conformance conformance = new Conformance(
                data.output().toString(),
                merge,
                (fault, remedy, isNewColumn) -> ExistingData.misfit(
                        fault, remedy + (isNewColumn ? ", set options.mergeSchema to add it" : "")));
        List<Field> recorded = recorded(layout.format());
        Set<String> keyNames =
                layout.keys().stream().map(key -> Sql.fold(key.name())).collect(Collectors.toSet());
        Map<Boolean, List<Field>> known = recorded.stream()
                .collect(Collectors.partitioningBy(field -> keyNames.contains(Sql.fold(field.name()))));
        List<Field> keys = requireNonNull(known.get(true));
        List<Field> columns = recorded.isEmpty() || layout.format() instanceof ParquetOutputFormat
                ? inFiles(layout, step, keyNames)
                : requireNonNull(known.get(false));
        FileLayout conformed = layout.with(
                keys.size() == keyNames.size() ? conformance.apply(layout.keys(), keys) : layout.keys(),
                columns.isEmpty() ? layout.columns() : conformance.apply(layout.columns(), columns));
        if (!layout.format().namesItsColumns() && conformed.columns().size() > columns.size() && !columns.isEmpty()) {
            throw ExistingData.misfit(
                    data.output() + " has " + columns.size() + " columns and no header, so none can be added",
                    "Leave the new ones out");
        }
        return conformed;
    }

    private List<Field> recorded(OutputFormat format) {
        last.ifPresent(write -> write.options().forEach((name, theirs) -> {
            String ours = format.spelling().getOrDefault(name, theirs);
            if (!ours.equals(theirs)) {
                throw ExistingData.misfit(
                        data.output() + " was written with options." + name + " '" + theirs + "', not '" + ours + "'",
                        "Set that to match");
            }
        }));
        try {
            return last.stream()
                    .flatMap(write -> write.columns().entrySet().stream())
                    .map(column -> new Field(column.getKey(), DataType.of(column.getValue())))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("the last commit record of " + data.output() + " is damaged (" + e.getMessage()
                    + "). If its files are as you want them, remove its folder _croupier");
        }
    }

    private List<Field> inFiles(FileLayout layout, WriteSpec step, Set<String> keyNames) {
        List<Column> found = read(layout, step).columns().stream()
                .filter(column -> !keyNames.contains(Sql.fold(column.name())))
                .toList();
        List<Value> given = layout.columns();
        if (layout.format() instanceof CsvOutputFormat
                && found.size() == 1
                && given.size() > 1
                && found.get(0).name().matches("(?s).*[,;|\t].*")) {
            throw ExistingData.misfit(
                    data.output() + " has another delimiter, as in its header "
                            + found.get(0).name(),
                    "Set options.delimiter to match");
        }
        if (layout.format() instanceof ParquetOutputFormat) {
            return found.stream()
                    .map(column -> new Field(column.name(), DataType.of(column.type())))
                    .toList();
        } else if (!layout.format().namesItsColumns()) {
            return IntStream.range(0, found.size())
                    .mapToObj(i -> untyped(
                            i < given.size()
                                    ? given.get(i).name()
                                    : found.get(i).name()))
                    .toList();
        }
        return found.stream().map(column -> untyped(column.name())).toList();
    }

    private Schema read(FileLayout layout, WriteSpec step) {
        Map<String, Object> dialect = new HashMap<>();
        if (layout.format() instanceof CsvOutputFormat) {
            dialect.putAll(layout.format().spelling());
            dialect.keySet().retainAll(Set.of("delimiter", "quote", "escape"));
            dialect.put("header", layout.format().namesItsColumns());
        }
        List<String> keysAsText = Stream.concat(
                        layout.keys().stream().map(key -> key.column().identifier() + " VARCHAR"), Stream.of("*"))
                .toList();
        ReadSpec read = new ReadSpec(
                sample().stream()
                        .map(path -> data.output().child(path).toString())
                        .toList(),
                Optional.of(step.format()),
                keysAsText,
                1,
                Optional.empty(),
                true,
                Optional.empty(),
                new FormatOptions(dialect));
        try {
            return Source.columnsOf(read, environment, session);
        } catch (JobFailure e) {
            throw e.at("cannot tell the columns of " + data.output() + ", which new rows must have");
        }
    }

    /** One file of each write, or as many as may be at even steps, and one of the last. */
    private Set<String> sample() {
        Map<String, String> byWrite = new LinkedHashMap<>();
        for (String path : data.paths()) {
            Matcher id = WRITE_ID.matcher(path.substring(path.lastIndexOf('/') + 1));
            byWrite.putIfAbsent(id.find() ? id.group() : path, path);
        }
        List<String> paths = List.copyOf(byWrite.values());
        Set<String> sample = new LinkedHashSet<>();
        last.stream().flatMap(write -> write.paths().stream()).limit(1).forEach(sample::add);
        for (long i = 0; i < MOST_FILES; i++) {
            sample.add(paths.get((int) (i * (paths.size() - 1) / (MOST_FILES - 1))));
        }
        return sample;
    }

    private static Field untyped(String name) {
        return new Field(name, DataType.Scalar.UNTYPED);
    }
}
