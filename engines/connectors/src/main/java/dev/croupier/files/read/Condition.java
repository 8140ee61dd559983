package dev.croupier.files.read;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.files.parquet.Spread;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A deterministic condition that every wanted row meets. A scan may use it to leave rows out, and still gives some that
 * fail it.
 *
 * @param columns the columns that {@code sql} names, spelt as in the schema
 * @param comparison what it is, if it only compares one column with constants
 * @param bounds what follows from it for its one column, if that holds integers, dates or timestamps
 */
public record Condition(String sql, Set<String> columns, Optional<Bounds> bounds, Optional<Comparison> comparison) {
    /** A column against constants, each as SQL. A strict comparison counts as the one that includes its bound. */
    public record Comparison(String column, Sense sense, List<String> constants) {}

    /** Where the wanted values lie. */
    public enum Sense {
        AT_LEAST,
        AT_MOST,
        AMONG
    }

    /** The least and the greatest wanted value, both included: a number, or a day since 1970. Either may be infinite. */
    public record Bounds(String column, double least, double greatest) implements Serializable {
        /** Whether values that are spread so, in a column of the same type, are all unwanted. */
        public boolean exclude(Spread spread) {
            return spread.exact() && (spread.greatest() < least || spread.least() > greatest);
        }
    }

    /** For each of so many rows of constants, given as the SQL of each column's values, whether it may meet all the conditions. */
    public static List<Boolean> mayHold(
            List<Condition> conditions, Schema schema, IntFunction<List<String>> values, int rows, Session session) {
        List<Condition> usable = conditions.stream()
                .filter(condition -> schema.names().containsAll(condition.columns()))
                .toList();
        if (usable.isEmpty() || schema.columns().isEmpty()) {
            return Collections.nCopies(rows, true);
        }
        String columns = IntStream.range(0, schema.columns().size())
                .mapToObj(i -> schema.columns().get(i).from("unnest([" + String.join(", ", values.apply(i)) + "])"))
                .collect(Collectors.joining(", "));
        String test = usable.stream().map(Condition::sql).collect(Collectors.joining(") AND (", "(", ")"));
        try {
            return session.query("SELECT " + test + " FROM (SELECT " + columns + ")", row -> row.getBoolean(1));
        } catch (SqlFailure e) {
            // A condition fails on some row, which the job's other conditions may never let it see.
            return Collections.nCopies(rows, true);
        }
    }
}
