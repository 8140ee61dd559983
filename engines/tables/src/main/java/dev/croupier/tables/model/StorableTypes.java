package dev.croupier.tables.model;

import dev.croupier.failure.JobFailure;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types that a new table gives the columns of DuckDB. */
public final class StorableTypes {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** The digits of a decimal, and how many of them follow the point. */
    public record Decimal(int precision, int scale) {}

    private StorableTypes() {}

    /** A type that both formats have and that holds the values, or else the same. */
    public static String widen(String type) {
        return switch (type) {
            case "UTINYINT" -> "SMALLINT";
            case "USMALLINT", "\"NULL\"" -> "INTEGER";
            case "UINTEGER" -> "BIGINT";
            case "UBIGINT" -> "DECIMAL(20,0)";
            case "HUGEINT", "UHUGEINT" -> "DECIMAL(38,0)";
            case "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> "TIMESTAMP";
            case "TIMESTAMPTZ_NS" -> "TIMESTAMP WITH TIME ZONE";
            case "UUID", "JSON", "INTERVAL", "TIME", "TIME WITH TIME ZONE" -> "VARCHAR";
            default -> type;
        };
    }

    /** Refuses any other type. */
    public static Decimal decimal(String type, String column) {
        Matcher parts = DECIMAL.matcher(type);
        if (!parts.matches()) {
            throw refusal(type, column);
        }
        return new Decimal(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    public static JobFailure refusal(String type, String column) {
        return JobFailure.invalidJob(
                "the column " + column + " holds " + type + ", which Croupier does not write to a table. Cast it");
    }
}
