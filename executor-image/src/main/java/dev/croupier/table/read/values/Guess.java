package dev.croupier.table.read.values;

import dev.croupier.table.sql.Session;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of one column from a sample of its values. A column is text unless another type keeps every value.
 * Where values can be read in two ways, or a few keep the rest from being numbers, the type carries a doubt.
 */
public final class Guess {
    /** After this many values of which most are words, the column is text, and the rest need not be looked at. */
    private static final int ENOUGH_WORDS = 200;

    /** Codes often mix integers and words. With this many integers for each word, the word is more likely a slip. */
    private static final int INTEGERS_FOR_EACH_TYPO = 10;

    private static final int LONGEST_NUMBER = 400;

    private static final Pattern NO_VALUE =
            Pattern.compile("(?i)n/?a|null|none|nil|\\\\N|[-?.\u2013\u2014]|--|#[A-Z/0]+[!?]?");

    /** Money, shares, and the negatives of accountants. */
    private static final Pattern DRESSED_NUMBER =
            Pattern.compile("-?\\p{Sc} ?-?[\\d.,]+|-?[\\d.,]+\\h?[\\p{Sc}%]|\\(\\p{Sc}?[\\d.,]+\\)|[\\d.,]+-");

    private final Spellings spellings;
    private final NumberGuess numberGuess;
    private final TimeGuess timeGuess;
    private int booleans;
    private int numbers;
    private int times;
    private int words;
    private @Nullable Example word;
    private @Nullable Example noValue;
    private @Nullable Example dressedNumber;

    public Guess(Spellings spellings) {
        this.spellings = spellings;
        numberGuess = new NumberGuess(spellings);
        timeGuess = new TimeGuess(spellings);
    }

    public void add(Example example) {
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
        } else if (time) {
            times++;
        } else if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
            booleans++;
        } else if (NO_VALUE.matcher(value).matches()) {
            noValue = noValue == null ? example : noValue;
        } else if (DRESSED_NUMBER.matcher(value).matches()) {
            dressedNumber = dressedNumber == null ? example : dressedNumber;
        } else {
            words++;
            word = word == null ? example : word;
        }
    }

    /** Whether a value is a number or a date, and so no name for a column. */
    public static boolean isData(String value, Spellings spellings) {
        Guess guess = new Guess(spellings);
        guess.add(new Example(value, "", 0));
        return guess.numbers + guess.times > 0 && value.chars().anyMatch(Character::isDigit);
    }

    /** Whether the numbers show that their author writes 1,5 for one and a half. */
    public boolean hasDecimalComma() {
        return words == 0 && numberGuess.hasDecimalComma();
    }

    /**
     * The type of the column.
     *
     * @param commaCountry whether there is a sign that 1.234 may be more than a thousand
     */
    public Scalar type(boolean commaCountry, Session session) {
        Optional<Scalar> formatted = timeGuess.typeByOptions(session);
        if (formatted.isPresent()) {
            return formatted.get();
        }
        int typed = booleans + numbers + times;
        if (words > 0 || Math.max(booleans, Math.max(numbers, times)) < typed) {
            boolean mostlyAmounts = numbers > words * (numberGuess.hasSeparators() ? 1 : INTEGERS_FOR_EACH_TYPO);
            return word != null && (mostlyAmounts || (times > words && numbers == 0))
                    ? doubt("it holds " + (mostlyAmounts ? "numbers" : "dates") + ", but also " + word
                            + ". List that value in options.nullValues, or declare the column's type and use badRows")
                    : Scalar.text();
        }
        if (dressedNumber != null) {
            return doubt("it holds numbers with a sign or unit that is not read, such as " + dressedNumber
                    + ". Convert them in a select");
        }
        if (typed == 0) {
            return Scalar.text();
        }
        if (noValue != null) {
            return doubt("it would not be text but for " + noValue + ". List that value in options.nullValues");
        }
        if (numbers > 0) {
            return (commaCountry ? numberGuess.doubtOfPoints() : Optional.<Scalar>empty()).orElseGet(numberGuess::type);
        }
        return times > 0 ? timeGuess.type(session) : new Scalar.Cast("BOOLEAN");
    }

    /** The type of a column that its format marks as strings, so that it may be dates but not numbers. */
    public Scalar typeOfStrings(Session session) {
        boolean onlyTimes = times > 0 && booleans + numbers + words == 0;
        return onlyTimes
                ? type(false, session)
                : timeGuess.typeByOptions(session).orElseGet(Scalar::text);
    }

    /** A declared type, unless it is a number and the sample leaves open what a point means. */
    public ValueType check(ValueType declared, boolean commaCountry) {
        Optional<Scalar> doubt =
                commaCountry && declared instanceof NumberType ? numberGuess.doubtOfPoints() : Optional.empty();
        return doubt.isPresent() ? doubt.get() : declared;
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
