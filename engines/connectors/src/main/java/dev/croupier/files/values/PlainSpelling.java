package dev.croupier.files.values;

import java.time.Month;
import java.time.Year;

/**
 * The spellings of a type's values that DuckDB's readers convert with nothing lost. Nearly all values have one, and need
 * not be checked in SQL.
 *
 * @param whole for a number, the most digits before the point
 * @param scale and after it
 * @param length and the most characters
 */
public record PlainSpelling(Kind kind, int whole, int scale, int length) {
    static final PlainSpelling DATE = new PlainSpelling(Kind.DATE, 0, 0, 0);
    static final PlainSpelling TIMESTAMP = new PlainSpelling(Kind.TIMESTAMP, 0, 0, 0);

    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final int SECONDS_LENGTH = "2026-01-31 23:59:59".length();
    private static final int FRACTION_LENGTH = ".123456".length();

    enum Kind {
        NUMBER,
        DATE,
        TIMESTAMP
    }

    public boolean matches(byte[] text, int from, int to) {
        return switch (kind) {
            case NUMBER -> isNumber(text, from, to);
            case DATE -> to - from == DATE_LENGTH && isDate(text, from);
            case TIMESTAMP ->
                to - from >= SECONDS_LENGTH
                        && isDate(text, from)
                        && isTime(text, from + DATE_LENGTH)
                        && hasFraction(text, from + SECONDS_LENGTH, to, FRACTION_LENGTH - 1);
        };
    }

    private boolean isNumber(byte[] text, int from, int to) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int point = skipDigits(text, start, to);
        int digits = point - start;
        return digits > 0
                && digits <= whole
                && (digits == 1 || text[start] != '0')
                && to - from <= length
                && hasFraction(text, point, to, scale);
    }

    /** Whether the rest is nothing, or a point and up to so many digits. */
    private static boolean hasFraction(byte[] text, int point, int to, int most) {
        int digits = to - point - 1;
        return point == to
                || (text[point] == '.' && digits > 0 && digits <= most && skipDigits(text, point + 1, to) == to);
    }

    private static boolean isDate(byte[] text, int at) {
        int century = twoDigits(text, at);
        int year = twoDigits(text, at + 2);
        int month = twoDigits(text, at + 5);
        int day = twoDigits(text, at + 8);
        return century > 0
                && century < 100
                && year < 100
                && text[at + 4] == '-'
                && text[at + 7] == '-'
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(100L * century + year)));
    }

    private static boolean isTime(byte[] text, int at) {
        return (text[at] == ' ' || text[at] == 'T')
                && twoDigits(text, at + 1) < 24
                && text[at + 3] == ':'
                && twoDigits(text, at + 4) < 60
                && text[at + 6] == ':'
                && twoDigits(text, at + 7) < 60;
    }

    /** 100 if they are not digits. */
    private static int twoDigits(byte[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? 10 * (text[at] - '0') + text[at + 1] - '0' : 100;
    }

    private static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
