package dev.croupier.planner.algebra;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What planning must know of DuckDB's types. */
public final class SqlTypes {
    /** What DESCRIBE calls an exported state. It is no type that one can cast to, and so crosses no shuffle. */
    public static final String AGGREGATE_STATE = "AGGREGATE_STATE";

    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
    private static final Pattern VARIANT = Pattern.compile("(?i)\\bVARIANT");

    /** How many digits the greatest value of each has. */
    private static final Map<String, Integer> INTEGER_DIGITS = Map.of(
            "TINYINT",
            3,
            "UTINYINT",
            3,
            "SMALLINT",
            5,
            "USMALLINT",
            5,
            "INTEGER",
            10,
            "UINTEGER",
            10,
            "BIGINT",
            19,
            "UBIGINT",
            20,
            "HUGEINT",
            39);

    private SqlTypes() {}

    public static boolean isInteger(String type) {
        return INTEGER_DIGITS.containsKey(type);
    }

    /** Whether it is an integer whose values all fit a BIGINT. */
    public static boolean isNarrowInteger(String type) {
        return INTEGER_DIGITS.getOrDefault(type, 20) < 20;
    }

    public static boolean isDecimal(String type) {
        return DECIMAL.matcher(type).matches();
    }

    public static boolean isExactNumber(String type) {
        return isInteger(type) || isDecimal(type);
    }

    public static boolean isFloating(String type) {
        return type.equals("FLOAT") || type.equals("DOUBLE");
    }

    public static boolean isNested(String type) {
        return type.endsWith("]") || (type.endsWith(")") && !isDecimal(type) && !type.startsWith("ENUM"));
    }

    /** Equal variants hash differently if they were made from different types. */
    public static boolean isHashable(Expression key) {
        return !VARIANT.matcher(key.sql(Attribute::type)).find();
    }

    /** Whether a cast cannot fail, and keeps values in their order. */
    public static boolean widens(String from, String to) {
        if (from.equals("DATE")) {
            return to.equals("TIMESTAMP_US") || to.equals("TIMESTAMP") || to.equals("TIMESTAMPTZ");
        }
        if (to.equals("DOUBLE")) {
            return isExactNumber(from) || isFloating(from);
        }
        if (!isExactNumber(from) || !isExactNumber(to) || to.startsWith("U")) {
            return false;
        }
        return isInteger(to)
                ? isInteger(from) && digits(to) > digits(from)
                : digits(to) >= digits(from) && scale(to) >= scale(from);
    }

    private static int digits(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        return decimal.matches()
                ? Integer.parseInt(decimal.group(1)) - scale(type)
                : requireNonNull(INTEGER_DIGITS.get(type));
    }

    private static int scale(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        return decimal.matches() ? Integer.parseInt(decimal.group(2)) : 0;
    }
}
