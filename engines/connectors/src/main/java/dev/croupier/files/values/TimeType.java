package dev.croupier.files.values;

import dev.croupier.duckdb.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A date, time or timestamp type.
 *
 * @param formats for {@code strptime}, tried before ISO 8601
 * @param options the options that gave the formats, for a message, or nothing
 */
record TimeType(String sql, List<String> formats, String options) implements Scalar {
    static final String WITH_ZONE = "TIMESTAMP WITH TIME ZONE";

    private static final String DAY = "\\d{4}-\\d\\d?-\\d\\d?";

    private static final List<String> HALF_DAYS = List.of("%I:%M %p", "%I:%M:%S %p", "%I:%M%p", "%I:%M:%S%p");

    /** One that is written as in ISO 8601. */
    TimeType(String sql) {
        this(sql, List.of(), "");
    }

    static boolean names(String type) {
        return type.equals("DATE") || type.equals("TIME") || type.startsWith("TIMESTAMP");
    }

    /** The ISO 8601 spellings that a type holds without loss, as an expression that Java and DuckDB read alike. */
    static String isoPattern(String type) {
        String offset = "(?:Z| UTC|[+-]\\d\\d(?::?\\d\\d)?)?";
        return switch (type) {
            case "DATE" -> DAY + "(?:[T ]00:00(?::00(?:\\.0+)?)?)?";
            case "TIME" -> "\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6}0*)?)?";
            case "TIMESTAMP_S" -> timestamp(0, "Z?");
            case "TIMESTAMP_MS" -> timestamp(3, "Z?");
            case "TIMESTAMP_NS" -> timestamp(9, "Z?");
            case WITH_ZONE -> timestamp(6, offset);
            default -> timestamp(6, "Z?");
        };
    }

    @Override
    public String value(String text) {
        String trimmed = "trim(" + text + ")";
        String cast = "TRY_CAST(" + text + " AS " + sql + ")";
        // DuckDB takes an offset only after seconds.
        String withSeconds = "regexp_replace(" + trimmed + ", '([T ]\\d\\d?:\\d\\d)([Z +-])', '\\1:00\\2')";
        String iso = "CASE WHEN CAST(" + cast + " AS VARCHAR) = " + text + " THEN " + cast + " WHEN regexp_full_match("
                + trimmed + ", " + Sql.literal(isoPattern(sql)) + ") THEN TRY_CAST(" + withSeconds + " AS " + sql
                + ") END";
        if (sql.equals("TIME")) {
            return "coalesce(" + iso + ", CAST(" + parse(trimmed, HALF_DAYS) + " AS TIME))";
        }
        if (formats.isEmpty()) {
            return iso;
        }
        String parsed = parse(trimmed, formats);
        String converted = "TRY_CAST(" + parsed + " AS " + sql + ")";
        // %Y takes 24 for the year 24.
        String formatted = "CASE WHEN year(" + parsed + ") >= 100 AND " + converted + " = " + parsed + " THEN "
                + converted + " END";
        boolean mistakable = formats.stream().anyMatch(format -> format.startsWith("%Y-%d"));
        return mistakable ? formatted : "coalesce(" + formatted + ", " + iso + ")";
    }

    @Override
    public Optional<PlainSpelling> plainSpelling() {
        return Optional.ofNullable(Map.of("DATE", PlainSpelling.DATE, "TIMESTAMP", PlainSpelling.TIMESTAMP)
                        .get(sql))
                .filter(iso -> formats.isEmpty());
    }

    @Override
    public String advice() {
        String otherwise = "options.nullValues, or declare a type that holds it in columns";
        if (sql.equals("TIME")) {
            return "List it in " + otherwise;
        }
        return options.isEmpty()
                ? "Set options." + (sql.equals("DATE") ? "dateFormat" : "timestampFormat") + " or " + otherwise
                : "It does not match " + options + ", or has more than the type holds. Correct the format, list the"
                        + " value in " + otherwise;
    }

    static String parse(String text, List<String> formats) {
        return "try_strptime(" + text + ", [" + Sql.list(formats, Sql::literal) + "])";
    }

    private static String timestamp(int digits, String zone) {
        return DAY + "(?:[T ]\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{0," + digits + "}0*)?)?" + zone + ")?";
    }
}
