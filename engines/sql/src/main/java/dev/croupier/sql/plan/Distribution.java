package dev.croupier.sql.plan;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where a relation's rows are.
 *
 * @param keys those by whose hash the rows were partitioned, in order, or none if that is not known
 */
public record Distribution(List<Key> keys, Layout layout) {
    public static final Distribution UNKNOWN = new Distribution(List.of(), Layout.of(1));

    /**
     * One hashed value.
     *
     * @param columns the columns that hold it: none for an expression, several after a join
     * @param type the type that it was hashed as
     */
    public record Key(Set<String> columns, String type) {}

    /** Whether rows that agree in these columns are in one partition. */
    public boolean keepsTogether(Set<String> columns) {
        return !keys.isEmpty()
                && keys.stream().allMatch(key -> key.columns().stream().anyMatch(columns::contains));
    }

    /** The same placement, after a step that copies each column to those that {@code copies} gives. */
    public Distribution through(Function<String, Set<String>> copies) {
        return new Distribution(
                keys.stream()
                        .map(key -> new Key(
                                key.columns().stream()
                                        .flatMap(column -> copies.apply(column).stream())
                                        .collect(Collectors.toSet()),
                                key.type()))
                        .toList(),
                layout);
    }
}
