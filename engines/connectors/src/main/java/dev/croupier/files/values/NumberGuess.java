package dev.croupier.files.values;

import dev.croupier.files.values.Inference.Commas;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which spellings fit all the numbers of a column so far, and the narrowest type that keeps them. */
final class NumberGuess implements Serializable {
    private static final int DECIMAL_DIGITS = 38;
    private static final int MOST_SHAPES = 1000;
    private static final Pattern ADDRESS = Pattern.compile("(?:(?:1?\\d?\\d|2[0-4]\\d|25[0-5])(?:\\.|$)){4}");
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

    /** What tells numbers with separators from lists and codes. Each is found in a value's shape. */
    private enum Sign {
        COMMA(".*,.*"),
        NOT_GROUPED_BY_ONE_POINT("(?!-?1{1,3}\\.[01]{3}$).*[.,].*"),
        NO_LIST_OF_THREE_DIGIT_NUMBERS("(?!111(?:,111)+$|111(?:\\.111)+$).*[.,].*"),
        NO_LIST_AT_ALL(".*[01][^01,][01]{3},.*|.*,0[01]+|.*,[01]+[eE].*"),
        NOT_TWO_DECIMALS("(?!.*,[01]{2}$).*");

        private final Pattern shapes;

        Sign(String shapes) {
            this.shapes = Pattern.compile(shapes);
        }
    }

    private final List<NumberSpelling> candidates;
    private final boolean widening;
    private final List<Reading> readings = new ArrayList<>();
    private final Map<String, List<NumberSpelling>> spellingsByShape = new HashMap<>();
    private final Set<Sign> signs = EnumSet.noneOf(Sign.class);
    private @Nullable Example first;
    private @Nullable Example withSeparator;
    private int shortest = Integer.MAX_VALUE;
    private int longest;
    private boolean addresses = true;
    private boolean widened;

    NumberGuess(Spellings spellings) {
        this(spellings.namesSeparators() || spellings.plainOnly() ? List.of(spellings.numbers()) : KNOWN, false);
    }

    private NumberGuess(List<NumberSpelling> candidates, boolean widening) {
        this.candidates = candidates;
        this.widening = widening;
        candidates.forEach(spelling -> readings.add(new Reading(spelling)));
    }

    /** A guess with no values, which takes only numbers that some type holds, spelt as these may be. */
    NumberGuess forWidening(Commas commas) {
        NumberSpelling chosen = readings.get(0).spelling;
        return new NumberGuess(
                readings.stream()
                        .map(reading -> reading.spelling)
                        .filter(spelling -> spelling.equals(chosen)
                                || (commas == Commas.DECIMAL
                                        && spelling.decimal().equals(",")))
                        .toList(),
                true);
    }

    /** Takes note of a value, and tells whether it is a number in any spelling. */
    boolean add(String value, Example example) {
        String shape = shape(value);
        List<NumberSpelling> known = spellingsByShape.get(shape);
        List<NumberSpelling> fitting = known != null ? known : learn(shape);
        if (fitting.isEmpty()) {
            return false;
        }
        Digits digits = Digits.of(fitting.get(0).plain(value));
        if (widening && !digits.fitsSomeType()) {
            return false;
        }
        readings.removeIf(reading -> !fitting.contains(reading.spelling));
        for (Reading reading : readings) {
            String plain = reading.spelling.plain(value);
            digits = digits.plain().equals(plain) ? digits : Digits.of(plain);
            reading.add(digits);
        }
        addresses = addresses && ADDRESS.matcher(value).matches();
        first = first == null ? example : first;
        shortest = Math.min(shortest, value.length());
        longest = Math.max(longest, value.length());
        if (value.contains(".") || value.contains(",")) {
            withSeparator = withSeparator == null || readings.isEmpty() ? example : withSeparator;
        }
        return true;
    }

    void merge(NumberGuess other) {
        if (other.first == null) {
            return;
        }
        readings.removeIf(reading -> other.reading(reading.spelling).isEmpty());
        readings.forEach(
                reading -> reading.merge(other.reading(reading.spelling).orElseThrow()));
        signs.addAll(other.signs);
        first = first == null ? other.first : first;
        withSeparator = withSeparator == null ? other.withSeparator : withSeparator;
        shortest = Math.min(shortest, other.shortest);
        longest = Math.max(longest, other.longest);
        addresses &= other.addresses;
        widened |= other.widening;
    }

    @Nullable
    Example first() {
        return first;
    }

    boolean hasSeparators() {
        return withSeparator != null;
    }

    /** Whether all may be IPv4 addresses, which is then more likely than that they are billions. */
    boolean areAddresses() {
        return first != null && candidates.size() > 1 && addresses;
    }

    /** What these numbers alone say of the comma. Prices of several sizes, all with two decimals, are no lists. */
    Commas commas() {
        if (readings.isEmpty()
                || !signs.contains(Sign.COMMA)
                || !readings.stream()
                        .allMatch(reading -> reading.spelling.decimal().equals(","))) {
            return Commas.UNSEEN;
        }
        boolean prices = !signs.contains(Sign.NOT_TWO_DECIMALS) && shortest < longest;
        return prices || signs.contains(Sign.NO_LIST_AT_ALL) ? Commas.DECIMAL : Commas.POSSIBLE;
    }

    /** A doubt if every point may as well stand between thousands. */
    Optional<Scalar> doubtOfPoints(Commas commas) {
        boolean pointsMayGroup = hasSeparators() && !signs.contains(Sign.NOT_GROUPED_BY_ONE_POINT);
        return commas != Commas.UNSEEN && candidates.size() > 1 && pointsMayGroup
                ? Optional.of(ambiguous())
                : Optional.empty();
    }

    Scalar type(Commas commas, boolean provisional) {
        if (readings.isEmpty()) {
            return hasSeparators() ? ambiguous() : Scalar.text();
        }
        Reading reading = readings.get(0);
        Optional<Scalar> other = candidates.size() == 1
                ? Optional.empty()
                : doubtOfPoints(commas).or(() -> unlessNumbers(reading.spelling, commas));
        return other.orElseGet(() -> reading.type(provisional, widened));
    }

    /** The type of values that have a spelling which no option names, if they may be something else than numbers. */
    private Optional<Scalar> unlessNumbers(NumberSpelling spelling, Commas commas) {
        if (areAddresses()) {
            return Optional.of(Scalar.text());
        }
        if (spelling.thousands().equals(" ") && !hasSeparators()) {
            // Telephone numbers and codes are grouped so too. If all are of one length, they sort well as text.
            return Optional.of(shortest == longest ? Scalar.text() : ambiguous());
        }
        boolean noLists = signs.contains(Sign.NO_LIST_OF_THREE_DIGIT_NUMBERS);
        boolean sure;
        if (spelling.thousands().equals(",")) {
            sure = noLists
                    && readings.stream()
                            .noneMatch(reading -> reading.spelling.decimal().equals(","));
        } else if (spelling.decimal().equals(",")) {
            sure = signs.contains(Sign.COMMA)
                    ? commas == Commas.DECIMAL || commas() == Commas.DECIMAL
                    : commas == Commas.DECIMAL && noLists;
        } else {
            sure = true;
        }
        return sure ? Optional.empty() : Optional.of(ambiguous());
    }

    private Scalar ambiguous() {
        return Scalar.doubtful(
                "it is not clear what the separator means in " + (hasSeparators() ? withSeparator : first)
                        + ". Set options.decimalSeparator or options.thousandsSeparator");
    }

    private Optional<Reading> reading(NumberSpelling spelling) {
        return readings.stream()
                .filter(reading -> reading.spelling.equals(spelling))
                .findFirst();
    }

    private List<NumberSpelling> learn(String shape) {
        List<NumberSpelling> fitting =
                candidates.stream().filter(spelling -> matches(spelling, shape)).toList();
        if (!fitting.isEmpty()) {
            EnumSet.allOf(Sign.class).stream()
                    .filter(sign -> sign.shapes.matcher(shape).matches())
                    .forEach(signs::add);
            if (spellingsByShape.size() < MOST_SHAPES) {
                spellingsByShape.put(shape, fitting);
            }
        }
        return fitting;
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

        boolean fitsSomeType() {
            return fitsDouble || Math.max(0, whole) + Math.max(0, scale) <= DECIMAL_DIGITS;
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
    private static final class Reading implements Serializable {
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

        void merge(Reading other) {
            add(new Digits(
                    "", other.finite, other.integers, other.fitLong, other.fitDouble, other.wholeDigits, other.scale));
        }

        /** A column that is {@code widened} stays one of numbers, and those that a DOUBLE would change are bad rows. */
        Scalar type(boolean provisional, boolean widened) {
            NumberType.Origin origin = provisional ? NumberType.Origin.FIRST_ROWS : NumberType.Origin.ALL_ROWS;
            if (fitLong) {
                return new NumberType("BIGINT", spelling, origin);
            }
            boolean fitDecimal = finite && wholeDigits + scale <= DECIMAL_DIGITS;
            if ((!integers && fitDouble) || (widened && !fitDecimal)) {
                return new NumberType("DOUBLE", spelling, origin);
            }
            return fitDecimal
                    ? new NumberType("DECIMAL(" + DECIMAL_DIGITS + "," + scale + ")", spelling, origin)
                    : Scalar.text();
        }
    }
}
