package dev.croupier.table.read.parquet;

import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.SqlFailure;
import java.util.Optional;

/** The type of a column that two files give different types. */
public final class Widening {
    /** The type of a column that its writer saw no value of. */
    public static final String UNTYPED = "\"NULL\"";

    private Widening() {}

    /** A type for the values of both, if they are of one kind. It may still be too narrow for some, as DOUBLE is. */
    public static Optional<String> of(String first, String second, Session session) {
        if (first.equals(second) || second.equals(UNTYPED)) {
            return Optional.of(first);
        }
        if (first.equals(UNTYPED)) {
            return Optional.of(second);
        }
        if (!kind(first).equals(kind(second))) {
            return Optional.empty();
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
