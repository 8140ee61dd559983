package dev.croupier.tables.read;

import static java.util.Objects.requireNonNull;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.files.read.Condition;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableVersion;
import dev.croupier.tables.model.ValueFilter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rules files out by their partitions, for any condition, and by the log's statistics, for comparisons with constants. */
record FilePruning(TableVersion version, Session session) {
    Predicate<LiveFile> of(List<Condition> conditions, List<LiveFile> files) {
        List<ValueFilter> filters = conditions.stream()
                .flatMap(condition -> condition.comparison().flatMap(this::filter).stream())
                .toList();
        Optional<Set<Location>> matching =
                filters.isEmpty() ? Optional.empty() : Optional.of(version.filesThatMayMatch(filters));
        Set<Map<String, String>> excluded = new HashSet<>();
        files.stream()
                .map(LiveFile::constants)
                .distinct()
                .collect(Collectors.groupingBy(Map::keySet))
                .forEach((columns, partitions) -> excluded.addAll(excluded(conditions, columns, partitions)));
        return file -> !excluded.contains(file.constants())
                && matching.map(kept -> kept.contains(file.location())).orElse(true);
    }

    /** Only if each constant is a value of the column's type. Writers round the bounds of decimals, and leave NaN out of those of floats. */
    private Optional<ValueFilter> filter(Condition.Comparison comparison) {
        Optional<TableField> found = version.schema()
                .find(comparison.column())
                .filter(field -> field.isCounted() || field.scalar().equals("VARCHAR"));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        TableField column = found.get();
        String typed = "TRY_CAST(given AS " + column.scalar() + ")";
        try {
            List<Optional<String>> texts = session.query(
                    "SELECT CASE WHEN " + typed + " = given THEN CAST(" + column.count(typed)
                            + " AS VARCHAR) END FROM unnest([" + String.join(", ", comparison.constants())
                            + "]) AS constants(given) WHERE given IS NOT NULL",
                    row -> Optional.ofNullable(row.getString(1)));
            return texts.isEmpty() || texts.contains(Optional.<String>empty())
                    ? Optional.empty()
                    : Optional.of(new ValueFilter(
                            column,
                            comparison.sense(),
                            texts.stream()
                                    .map(Optional::orElseThrow)
                                    .<Object>map(text -> column.isCounted() ? Long.valueOf(text) : text)
                                    .toList()));
        } catch (SqlFailure failsInItsOwnTime) {
            return Optional.empty();
        }
    }

    /** Takes partitions that have the same columns. */
    private List<Map<String, String>> excluded(
            List<Condition> conditions, Set<String> columns, List<Map<String, String>> partitions) {
        Schema schema = new Schema(version.schema().only(columns).fields().stream()
                .map(TableField::column)
                .toList());
        List<Boolean> met = Condition.mayHold(
                conditions,
                schema,
                index -> partitions.stream()
                        .map(partition ->
                                requireNonNull(partition.get(schema.names().get(index))))
                        .toList(),
                partitions.size(),
                session);
        return IntStream.range(0, partitions.size())
                .filter(index -> !met.get(index))
                .mapToObj(partitions::get)
                .toList();
    }
}
