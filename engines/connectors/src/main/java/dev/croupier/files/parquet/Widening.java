package dev.croupier.files.parquet;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The type of a column that two files give different types. */
public final class Widening {
    /** The type of a column that its writer saw no value of. */
    public static final String UNTYPED = "\"NULL\"";

    private static final Pattern SYSTEM = Pattern.compile("GEOMETRY\\('(.*?)'\\)", Pattern.DOTALL);

    private Widening() {}

    /** A type for the values of both, if they are of one kind. It may still be too narrow for some, as DOUBLE is. */
    public static Optional<String> of(String first, String second, Session session) {
        if (first.equals(second) || second.equals(UNTYPED)) {
            return Optional.of(first);
        }
        if (first.equals(UNTYPED)) {
            return Optional.of(second);
        }
        if (!kind(first).equals(kind(second)) || !systems(first).equals(systems(second))) {
            return Optional.empty();
        }
        if (Set.of(first, second).equals(Set.of("TIMESTAMP_NS", "TIMESTAMP WITH TIME ZONE"))) {
            // DuckDB would drop the zone.
            return Optional.of("TIMESTAMPTZ_NS");
        }
        if (isFloating(first) || isFloating(second)) {
            return Optional.of("DOUBLE");
        }
        try {
            String both = "SELECT CAST(NULL AS " + first + ") UNION ALL SELECT CAST(NULL AS " + second + ")";
            return Optional.of(session.describe(both).columns().get(0).type());
        } catch (SqlFailure e) {
            return Optional.empty();
        }
    }

    public static boolean isFloating(String type) {
        return type.equals("FLOAT") || type.equals("DOUBLE");
    }

    /** The coordinate systems in a type, but for the one that a geometry has if it names none. */
    private static List<String> systems(String type) {
        return SYSTEM.matcher(type)
                .results()
                .map(match -> match.group(1))
                .filter(system -> !system.equals("OGC:CRS84"))
                .toList();
    }

    private static String kind(String type) {
        if (type.endsWith("]")) {
            return "list";
        }
        if (type.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT|DOUBLE|DECIMAL.*")) {
            return "number";
        }
        return type.equals("DATE") || type.startsWith("TIMESTAMP") ? "instant" : type.split("\\(", 2)[0];
    }
}
