package dev.croupier.files.values;

import dev.croupier.duckdb.Sql;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An integer, decimal or floating-point type. */
record NumberType(String sql, NumberSpelling spelling, Origin origin) implements Scalar {
    /** What chose the type. Unless it is declared, it takes no leading zero and no more digits than it keeps. */
    enum Origin {
        DECLARED,
        FIRST_ROWS,
        ALL_ROWS
    }

    /** A DOUBLE keeps any number of this many digits. */
    static final int DOUBLE_DIGITS = 15;

    /** A number of this many digits is neither too large nor too small for a FLOAT. */
    private static final int FLOAT_RANGE_DIGITS = 37;

    private static final Pattern NAME =
            Pattern.compile("U?(?:TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT|DOUBLE|DECIMAL\\((\\d+),(\\d+)\\)");

    static boolean names(String type) {
        return NAME.matcher(type).matches();
    }

    @Override
    public String value(String text) {
        String trimmed = "trim(" + text + ")";
        String plain = spelling.plainSql(trimmed);
        return "CASE " + commonCases(text) + " WHEN regexp_full_match(" + trimmed + ", "
                + Sql.literal(spelling.pattern(isInferred())) + ") AND (" + isKept(plain) + ") THEN " + cast(plain)
                + " END";
    }

    @Override
    public Optional<PlainSpelling> plainSpelling() {
        Matcher name = NAME.matcher(sql);
        int whole = switch (sql) {
            case "BIGINT" -> 18;
            case "INTEGER" -> 9;
            case "DOUBLE" -> DOUBLE_DIGITS;
            default -> name.matches() && name.group(1) != null ? Integer.parseInt(name.group(1)) - scale() : 0;
        };
        int scale = !spelling.decimal().equals(".") ? 0 : isFloating() ? DOUBLE_DIGITS : scale();
        return whole == 0
                ? Optional.empty()
                : Optional.of(new PlainSpelling(
                        PlainSpelling.Kind.NUMBER, whole, scale, isFloating() ? DOUBLE_DIGITS : Integer.MAX_VALUE));
    }

    @Override
    public boolean provisional() {
        return origin == Origin.FIRST_ROWS;
    }

    /** Whole numbers do not show how their author writes a fraction, so a decimal comma counts too. */
    @Override
    public String outgrows(String text) {
        String numbers = spelling.pattern(true) + "|-?\\d[\\d.]*,\\d+";
        return provisional()
                ? "(NOT " + fits(text) + " AND regexp_full_match(trim(" + text + "), " + Sql.literal(numbers) + "))"
                : "false";
    }

    @Override
    public String advice() {
        return (isInferred() ? "The type was inferred: declare one" : "Declare a type")
                + " that holds it in columns, or set options.nullValues or, for CSV, decimalSeparator or"
                + " thousandsSeparator";
    }

    /** Spares most values the slow checks: those that DuckDB would print just so, and those with few enough digits. */
    private String commonCases(String text) {
        String asPrinted = "WHEN CAST(" + cast(text) + " AS VARCHAR) = " + text + " THEN " + cast(text);
        String fewDigits = "WHEN " + (isFloating() ? "strlen(" + text + ") <= " + longestSafe() + " AND " : "")
                + "regexp_full_match(" + text + ", "
                + Sql.literal(spelling.simplePattern(isFloating() ? longestSafe() : scale())) + ") THEN "
                + cast(spelling.equals(NumberSpelling.PLAIN) ? text : spelling.plainSql(text));
        if (!isFloating() && scale() == 0) {
            return asPrinted + " " + fewDigits;
        }
        return spelling.decimal().equals(".") ? fewDigits + " " + asPrinted : fewDigits;
    }

    private boolean isInferred() {
        return origin != Origin.DECLARED;
    }

    private int longestSafe() {
        return isInferred() ? DOUBLE_DIGITS : FLOAT_RANGE_DIGITS;
    }

    private String isKept(String plain) {
        String digits = digits(plain);
        String value = cast(plain);
        if (!isFloating()) {
            // A cast that rounded has other significant digits than its text.
            return digits(cast(plain) + "::VARCHAR") + " = " + digits;
        }
        String inRange = digits + " = '' OR isfinite(" + value + ") AND " + value + " <> 0";
        if (!isInferred()) {
            return inRange;
        }
        String printed = "printf('%.' || least(greatest(length(" + digits + ") - 1, 0), 99) || 'e', " + value + ")";
        return "(" + inRange + ") AND (length(" + digits + ") <= " + DOUBLE_DIGITS + " OR " + digits + " IN ("
                + digits(value + "::VARCHAR") + ", " + digits(printed) + "))";
    }

    private static String digits(String plain) {
        return "trim(regexp_replace(" + plain + ", '[eE].*|\\D', '', 'g'), '0')";
    }

    private String cast(String text) {
        return "TRY_CAST(" + text + " AS " + sql + ")";
    }

    private boolean isFloating() {
        return sql.equals("DOUBLE") || sql.equals("FLOAT");
    }

    private int scale() {
        Matcher name = NAME.matcher(sql);
        return name.matches() && name.group(2) != null ? Integer.parseInt(name.group(2)) : 0;
    }
}
