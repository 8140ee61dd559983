package dev.croupier.files.values;

import dev.croupier.files.values.Inference.Commas;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of one column from a sample of its values. A column is text unless another type keeps every value.
 * Where values can be read in two ways, or a few keep the rest from being numbers, the type carries a doubt.
 */
public final class Guess implements Serializable {
    /** After this many values of which most are words, the column is text, and the rest need not be looked at. */
    private static final int ENOUGH_WORDS = 200;

    /** Codes often mix integers and words. With this many integers for each word, the word is more likely a slip. */
    private static final int INTEGERS_FOR_EACH_TYPO = 10;

    private static final int LONGEST_NUMBER = 400;
    private static final int DATES_KEPT = 2000;

    /** Fewer, since the driver gets those of all tasks. */
    private static final int DATES_KEPT_BY_A_TASK = 100;

    private static final Pattern NO_VALUE =
            Pattern.compile("(?i)n/?a|null|none|nil|\\\\N|[-?.\u2013\u2014]|--|#[A-Z/0]+[!?]?");

    /** Money, shares, the negatives of accountants, and full-width digits. */
    private static final Pattern DRESSED_NUMBER =
            Pattern.compile("-?\\p{Sc} ?-?[\\d.,]+|-?[\\d.,]+\\h?[\\p{Sc}%]|\\(\\p{Sc}?[\\d.,]+\\)|[\\d.,]+-"
                    + "|-?[\uFF10-\uFF19][\uFF0C-\uFF19]*");

    /** A telephone number or a country's code, unless the column also has what no such code can be. */
    private static final Pattern WITH_PLUS = Pattern.compile("\\+\\d+");

    private enum Takes {
        ANYTHING,
        NUMBERS,
        NOTHING
    }

    private final Spellings spellings;
    private final Takes takes;
    private final NumberGuess numberGuess;
    private final TimeGuess timeGuess;
    private long booleans;
    private long numbers;
    private long times;
    private long words;
    private long withPlus;
    private boolean negativesOrFractions;
    private @Nullable Example word;
    private @Nullable Example noValue;
    private @Nullable Example dressedNumber;

    public Guess(Spellings spellings) {
        this(spellings, Takes.ANYTHING, new NumberGuess(spellings), DATES_KEPT);
    }

    private Guess(Spellings spellings, Takes takes, NumberGuess numberGuess, int datesKept) {
        this.spellings = spellings;
        this.takes = takes;
        this.numberGuess = numberGuess;
        timeGuess = new TimeGuess(spellings, datesKept);
    }

    /** A guess with no values, to be merged into this one, which takes only those that may change a provisional type. */
    public Guess forSurvey(Commas commas) {
        if (hasOnlyNumbers() && numberGuess.type(commas, true) instanceof NumberType) {
            return new Guess(spellings, Takes.NUMBERS, numberGuess.forWidening(commas), 0);
        }
        return new Guess(
                spellings,
                isEmpty() ? Takes.ANYTHING : Takes.NOTHING,
                new NumberGuess(spellings),
                DATES_KEPT_BY_A_TASK);
    }

    public void merge(Guess other) {
        booleans += other.booleans;
        numbers += other.numbers;
        times += other.times;
        words += other.words;
        withPlus += other.withPlus;
        negativesOrFractions |= other.negativesOrFractions;
        word = word == null ? other.word : word;
        noValue = noValue == null ? other.noValue : noValue;
        dressedNumber = dressedNumber == null ? other.dressedNumber : dressedNumber;
        numberGuess.merge(other.numberGuess);
        timeGuess.merge(other.timeGuess);
    }

    public void add(Example example) {
        if (takes == Takes.ANYTHING) {
            classify(example);
        } else if (takes == Takes.NUMBERS && example.value().length() <= LONGEST_NUMBER) {
            numberGuess.add(trim(example.value()), example);
        }
    }

    private void classify(Example example) {
        String value = trim(example.value());
        if (spellings.plainOnly() && (value.isEmpty() || !value.equals(example.value()))) {
            words++;
            return;
        }
        if (value.isEmpty() || (words > ENOUGH_WORDS && words > numbers)) {
            return;
        }
        boolean number = value.length() <= LONGEST_NUMBER && numberGuess.add(value, example);
        boolean time = (!number || !spellings.formats().isEmpty()) && timeGuess.add(value, example);
        if (number) {
            numbers++;
            negativesOrFractions |= value.startsWith("-") || value.contains(".");
        } else if (time) {
            times++;
        } else if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
            booleans++;
        } else if (standsForNoValue(value)) {
            noValue = noValue == null ? example : noValue;
        } else if (DRESSED_NUMBER.matcher(value).matches()) {
            dressedNumber = dressedNumber == null ? example.brief() : dressedNumber;
        } else {
            words++;
            withPlus += WITH_PLUS.matcher(value).matches() ? 1 : 0;
            word = word == null ? example.brief() : word;
        }
    }

    /** Whether a value is a number or a date, and so no name for a column. A month may well be one. */
    public static boolean isData(String value, Spellings spellings) {
        Guess guess = new Guess(spellings);
        guess.add(new Example(value, "", Example.UNKNOWN_LINE));
        return guess.numbers + guess.times > 0
                && value.chars().anyMatch(Character::isDigit)
                && !TimeSpelling.isMonth(trim(value));
    }

    /** Whether a value is what people type, or spreadsheets show, where they have none. */
    public static boolean standsForNoValue(String value) {
        return NO_VALUE.matcher(value).matches();
    }

    /** What this column shows of how its author uses the comma. */
    public Commas commas() {
        return words == 0 ? numberGuess.commas() : Commas.UNSEEN;
    }

    public Scalar type(Inference inference) {
        if (isEmpty()) {
            return new Scalar.Unseen(inference.provisional());
        }
        Optional<Scalar> formatted = timeGuess.typeByOptions(inference.session());
        if (formatted.isPresent()) {
            return formatted.get();
        }
        long typed = booleans + numbers + times;
        if (words > 0 || Math.max(booleans, Math.max(numbers, times)) < typed) {
            return typeOfMixture();
        }
        if (dressedNumber != null) {
            return doubt("it holds numbers with a sign, unit or digit that is not read, such as " + dressedNumber
                    + ". Convert them in a select");
        }
        if (typed == 0 || numberGuess.areAddresses()) {
            return Scalar.text();
        }
        if (noValue != null) {
            return doubt("it would not be text but for " + noValue + ". List that value in options.nullValues");
        }
        if (numbers > 0) {
            return numberGuess.type(inference.commas(), inference.provisional());
        }
        return times > 0 ? timeGuess.type(inference.session()) : new Scalar.Cast("BOOLEAN");
    }

    /**
     * The type of a column that its format marks as strings, so that it may be dates but not numbers.
     *
     * @param blanks whether some are blank, which only text tells from NULL
     */
    public Scalar typeOfStrings(Inference inference, boolean blanks) {
        Scalar type = areMostlyTimes()
                ? type(inference)
                : timeGuess.typeByOptions(inference.session()).orElseGet(Scalar::text);
        if (!blanks || !(type instanceof TimeType time)) {
            return type;
        }
        boolean sortsAsText = time.formats().isEmpty()
                && (time.sql().equals("DATE") || time.sql().equals("TIMESTAMP"));
        return sortsAsText
                ? Scalar.text()
                : doubt("it holds dates or times, but also blank strings. List '' in options.nullValues");
    }

    /** The type of a column of several authors' files, unless those of one settle what another's leave open. */
    public static Scalar across(Scalar together, List<Scalar> apart, Spellings spellings) {
        if (apart.size() < 2 || !(together instanceof NumberType || together instanceof TimeType)) {
            return together;
        }
        if (together instanceof NumberType number
                && !spellings.namesSeparators()
                && number.spelling().thousands().matches("[.,]")) {
            return Scalar.doubtful(
                    "the files have different delimiters, and so may not mean the same by points and commas. Read them in separate steps, or set options.decimalSeparator and thousandsSeparator");
        }
        return apart.stream()
                .filter(type -> type.doubt().isPresent())
                .findFirst()
                .orElse(together);
    }

    /** A declared type, unless it is a number and the sample leaves open what a point means. */
    public ValueType check(ValueType declared, Commas commas) {
        Optional<Scalar> doubt = declared instanceof NumberType ? numberGuess.doubtOfPoints(commas) : Optional.empty();
        return doubt.isPresent() ? doubt.get() : declared;
    }

    private Scalar typeOfMixture() {
        if (withPlus > 0 && withPlus == words && negativesOrFractions) {
            return doubt("it holds numbers, and some with a plus that may be part of a code, such as " + word
                    + ". Declare it as BIGINT or DOUBLE in columns");
        }
        boolean mostlyAmounts = !numberGuess.areAddresses()
                && numbers > words * (numberGuess.hasSeparators() ? 1 : INTEGERS_FOR_EACH_TYPO);
        Example odd = word == null && areMostlyTimes() ? numberGuess.first() : word;
        return odd != null && (mostlyAmounts || areMostlyTimes())
                ? doubt("it holds " + (areMostlyTimes() ? "dates or times" : "numbers") + ", but also " + odd
                        + ". List that value in options.nullValues, or declare the column's type and use badRows")
                : Scalar.text();
    }

    private boolean areMostlyTimes() {
        return times > words + numbers + booleans;
    }

    private boolean hasOnlyNumbers() {
        return numbers > 0 && booleans + times + words == 0 && noValue == null && dressedNumber == null;
    }

    private boolean isEmpty() {
        return booleans + numbers + times + words == 0 && noValue == null && dressedNumber == null;
    }

    private Scalar doubt(String reason) {
        return spellings.plainOnly() ? Scalar.text() : Scalar.doubtful(reason);
    }

    /** Takes off what SQL's trim does: spaces of every width, and no tabs. */
    private static String trim(String value) {
        int from = 0;
        int to = value.length();
        while (from < to && Character.getType(value.charAt(from)) == Character.SPACE_SEPARATOR) {
            from++;
        }
        while (from < to && Character.getType(value.charAt(to - 1)) == Character.SPACE_SEPARATOR) {
            to--;
        }
        return value.substring(from, to);
    }
}
