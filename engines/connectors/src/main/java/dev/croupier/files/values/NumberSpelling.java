package dev.croupier.files.values;

import dev.croupier.duckdb.Sql;
import java.io.Serializable;

/**
 * The separators with which numbers are written.
 *
 * @param thousands empty if there is none; a space stands for the no-break spaces too
 */
public record NumberSpelling(String decimal, String thousands) implements Serializable {
    static final NumberSpelling PLAIN = new NumberSpelling(".", "");

    private static final String MINUS_SIGN = "\u2212";
    private static final String SPECIAL = "[+-]?(?i:nan|inf|infinity)";

    /**
     * The numbers of this spelling, as an expression that Java and DuckDB read alike.
     *
     * @param strict whether to leave out what may be a code, whose spelling matters: 007, +4930123, 12E3
     */
    String pattern(boolean strict) {
        String point = quote(decimal);
        String whole = wholePattern(strict);
        String minus = "[-" + MINUS_SIGN + "]";
        String fraction = "(?:" + whole + point + (strict ? "\\d+|" : "\\d*|") + point + "\\d+)";
        String exponent = "(?:[eE][+-]?\\d{1,3})?";
        return "(?:" + minus + "|\\+)?" + fraction + exponent + "|" + SPECIAL + "|"
                + (strict
                        ? minus + "?(?:" + whole + "(?:[eE][+-]\\d{1,3})?|\\d[eE]\\d{1,3})"
                        : "(?:" + minus + "|\\+)?" + whole + exponent);
    }

    /** The usual ones among them: no exponent, and at most {@code scale} digits in the fraction. */
    String simplePattern(int scale) {
        return "-?" + wholePattern(true) + (scale == 0 ? "" : "(?:" + quote(decimal) + "\\d{1," + scale + "})?");
    }

    /** A number of this spelling in the plain one. */
    String plain(String number) {
        String ungrouped = thousands.isEmpty() ? number : number.replace(thousands, "");
        if (thousands.equals(" ")) {
            ungrouped = ungrouped.replace("\u00a0", "").replace("\u202f", "");
        }
        return ungrouped.replace(decimal, ".").replace(MINUS_SIGN, "-");
    }

    /** The same as {@link #plain}, in SQL. */
    String plainSql(String number) {
        String ungrouped = thousands.isEmpty()
                ? number
                : "regexp_replace(" + number + ", " + Sql.literal(thousandsPattern()) + ", '', 'g')";
        return "replace(replace(" + ungrouped + ", " + Sql.literal(decimal) + ", '.'), '" + MINUS_SIGN + "', '-')";
    }

    private String wholePattern(boolean strict) {
        String grouped = thousands.isEmpty() ? "" : "|[1-9]\\d{0,2}(?:" + thousandsPattern() + "\\d{3})+";
        return "(?:" + (strict ? "0|[1-9]\\d*" : "\\d+") + grouped + ")";
    }

    private String thousandsPattern() {
        return thousands.equals(" ") ? "[ \u00a0\u202f]" : quote(thousands);
    }

    private static String quote(String character) {
        return "\\x{" + Integer.toHexString(character.codePointAt(0)) + "}";
    }
}
