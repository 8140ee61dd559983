package dev.croupier.planner.task;

import dev.croupier.duckdb.Sql;
import dev.croupier.failure.TaskOutOfMemory;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * An aggregate that holds all the rows of a group in memory. No plan can split one group, so a task that has run out of
 * memory looks for one that is too large.
 *
 * @param keys the SQL of each, and its name for the user
 * @param values the SQL of what is held, and its type
 */
public record HeldGroups(Subquery input, String function, Map<String, String> keys, Map<String, String> values)
        implements Serializable {
    /** The state, and the result that is made from it. */
    private static final int COPIES = 2;

    private static final int SHOWN_LENGTH = 100;

    /** The group that takes the most, and how much. */
    record Largest(String key, long bytes) {}

    String largest(String branchSql) {
        String key = keys.entrySet().stream()
                .map(each -> "%s || coalesce(left(CAST(%s AS VARCHAR), %s), 'NULL')"
                        .formatted(Sql.literal(each.getValue() + " = "), each.getKey(), SHOWN_LENGTH))
                .collect(Collectors.joining(" || ', ' || "));
        String bytes = values.entrySet().stream()
                .map(each -> " + " + bytes(each.getKey(), each.getValue()))
                .collect(Collectors.joining());
        return "SELECT %s, CAST(coalesce(sum(0%s), 0) AS BIGINT) AS bytes FROM %s GROUP BY GROUPING SETS ((%s)) ORDER BY 2 DESC LIMIT 1"
                .formatted(
                        keys.isEmpty() ? "'all rows'" : key,
                        bytes,
                        input.in(branchSql),
                        String.join(", ", keys.keySet()));
    }

    Optional<TaskOutOfMemory> blame(Largest group, long memory) {
        return COPIES * group.bytes() <= memory
                ? Optional.empty()
                : Optional.of(TaskOutOfMemory.ofOneValue(
                        input.step() + ": " + function + "() of " + group.key(), COPIES * group.bytes(), memory));
    }

    private static String bytes(String value, String type) {
        return type.matches("VARCHAR|BLOB|JSON|VARIANT|.*]|(STRUCT|MAP|UNION).*")
                ? "16 + coalesce(strlen(CAST(" + value + " AS VARCHAR)), 0)"
                : "8";
    }
}
