package dev.croupier.table.read.values;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which spellings fit all the numbers of a column so far, and the narrowest type that keeps them. */
final class NumberGuess {
    private static final int DECIMAL_DIGITS = 38;
    private static final Pattern GROUPED_BY_A_POINT = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");
    private static final Map<NumberSpelling, Pattern> PATTERNS = new ConcurrentHashMap<>();

    /** The plain one is first, and wins whenever it fits. */
    private static final List<NumberSpelling> KNOWN = List.of(
            NumberSpelling.PLAIN,
            new NumberSpelling(".", ","),
            new NumberSpelling(",", ""),
            new NumberSpelling(",", "."),
            new NumberSpelling(",", " "),
            new NumberSpelling(".", " "),
            new NumberSpelling(".", "'"));

    private final List<NumberSpelling> candidates;
    private final List<Reading> readings = new ArrayList<>();
    private final Map<String, List<NumberSpelling>> spellingsByShape = new HashMap<>();
    private @Nullable Example withSeparator;
    private boolean pointsMayGroup = true;

    NumberGuess(Spellings spellings) {
        candidates = spellings.namesSeparators() || spellings.plainOnly() ? List.of(spellings.numbers()) : KNOWN;
        candidates.forEach(spelling -> readings.add(new Reading(spelling)));
    }

    /** Takes note of a value, and tells whether it is a number in any spelling. */
    boolean add(String value, Example example) {
        List<NumberSpelling> fitting = spellingsByShape.computeIfAbsent(
                shape(value),
                shape -> candidates.stream()
                        .filter(spelling -> matches(spelling, shape))
                        .toList());
        if (fitting.isEmpty()) {
            return false;
        }
        readings.removeIf(reading -> !fitting.contains(reading.spelling));
        Digits digits = null;
        for (Reading reading : readings) {
            String plain = reading.spelling.plain(value);
            digits = digits != null && digits.plain().equals(plain) ? digits : Digits.of(plain);
            reading.add(digits);
        }
        if (value.contains(".") || value.contains(",")) {
            pointsMayGroup = pointsMayGroup && GROUPED_BY_A_POINT.matcher(value).matches();
            withSeparator = withSeparator == null || readings.isEmpty() ? example : withSeparator;
        }
        return true;
    }

    boolean hasSeparators() {
        return withSeparator != null;
    }

    boolean hasDecimalComma() {
        return !readings.isEmpty()
                && readings.stream()
                        .allMatch(reading -> reading.spelling.decimal().equals(","));
    }

    /** A doubt if every point may as well stand between thousands. */
    Optional<Scalar> doubtOfPoints() {
        return candidates.size() > 1 && pointsMayGroup && hasSeparators() ? Optional.of(ambiguous()) : Optional.empty();
    }

    Scalar type() {
        if (readings.isEmpty()) {
            return hasSeparators() ? ambiguous() : Scalar.text();
        }
        Reading first = readings.get(0);
        boolean ambiguous = first.spelling.thousands().equals(",")
                && readings.stream()
                        .anyMatch(reading -> reading.spelling.decimal().equals(","));
        if (ambiguous) {
            return ambiguous();
        }
        // Whole numbers in groups of three with spaces between are as likely to be telephone numbers.
        return first.spelling.thousands().equals(" ") && candidates.size() > 1 && !hasSeparators()
                ? Scalar.text()
                : first.type();
    }

    private Scalar ambiguous() {
        return Scalar.doubtful("it is not clear what the separator means in " + withSeparator
                + ". Set options.decimalSeparator or options.thousandsSeparator");
    }

    private static boolean matches(NumberSpelling spelling, String value) {
        return PATTERNS.computeIfAbsent(spelling, key -> Pattern.compile(key.pattern(true)))
                .matcher(value)
                .matches();
    }

    /** A value with ones for all but its leading zeros. It has the same spellings, and a column has few shapes. */
    private static String shape(String value) {
        char[] shape = value.toCharArray();
        for (int i = 0; i < shape.length; i++) {
            boolean leading = i == 0 || shape[i - 1] < '0' || shape[i - 1] > '9';
            if (shape[i] >= (leading ? '1' : '0') && shape[i] <= '9') {
                shape[i] = '1';
            }
        }
        return new String(shape);
    }

    /** What it takes to hold one number. */
    private record Digits(
            String plain, boolean finite, boolean integer, boolean fitsLong, boolean fitsDouble, int whole, int scale) {
        static Digits of(String plain) {
            if (Character.isLetter(plain.charAt(plain.length() - 1))) {
                return new Digits(plain, false, false, false, true, 0, 0);
            }
            BigDecimal number = new BigDecimal(plain);
            boolean exponent = plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
            boolean few = !exponent && plain.length() <= NumberType.DOUBLE_DIGITS;
            boolean integer = !exponent && number.scale() == 0;
            return new Digits(
                    plain,
                    true,
                    integer,
                    integer && (few || number.toBigInteger().bitLength() < Long.SIZE),
                    few || survivesDouble(Double.parseDouble(plain), number.stripTrailingZeros()),
                    number.precision() - number.scale(),
                    number.scale());
        }

        /** Whether the nearest DOUBLE, printed to as many digits, is the number again. */
        private static boolean survivesDouble(double nearest, BigDecimal number) {
            return Double.isFinite(nearest)
                    && (BigDecimal.valueOf(nearest).compareTo(number) == 0
                            || new BigDecimal(nearest)
                                            .round(new MathContext(number.precision()))
                                            .compareTo(number)
                                    == 0);
        }
    }

    /** The numbers of a column if they have one spelling. */
    private static final class Reading {
        private final NumberSpelling spelling;
        private boolean integers = true;
        private boolean fitLong = true;
        private boolean fitDouble = true;
        private boolean finite = true;
        private int wholeDigits;
        private int scale;

        Reading(NumberSpelling spelling) {
            this.spelling = spelling;
        }

        void add(Digits number) {
            integers &= number.integer();
            fitLong &= number.fitsLong();
            fitDouble &= number.fitsDouble();
            finite &= number.finite();
            wholeDigits = Math.max(wholeDigits, number.whole());
            scale = Math.max(scale, number.scale());
        }

        Scalar type() {
            if (fitLong) {
                return new NumberType("BIGINT", spelling, true);
            }
            if (!integers && fitDouble) {
                return new NumberType("DOUBLE", spelling, true);
            }
            return finite && wholeDigits + scale <= DECIMAL_DIGITS
                    ? new NumberType("DECIMAL(" + DECIMAL_DIGITS + "," + scale + ")", spelling, true)
                    : Scalar.text();
        }
    }
}
