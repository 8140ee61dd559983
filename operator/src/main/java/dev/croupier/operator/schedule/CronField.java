package dev.croupier.operator.schedule;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The five fields of a cron expression, in order, and how each is spelled. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY_OF_MONTH("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    /** Sunday is both 0 and 7. */
    DAY_OF_WEEK("day of the week", 0, 7, "sun mon tue wed thu fri sat");

    private static final Pattern ITEM = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,4}))?");

    private final String title;
    private final int least;
    private final int most;
    private final String names;

    CronField(String title, int least, int most, String names) {
        this.title = title;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    /** The values that a list of numbers, names, ranges and steps stands for. */
    BitSet parse(String text) {
        BitSet values = new BitSet();
        for (String item : text.split(",", -1)) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches()) {
                throw refusal(item, "is not a value, a range or a step");
            }
            int from = parts.group(1) == null ? least : value(parts.group(1));
            int to = end(parts, from);
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            if (from > to) {
                throw refusal(item, "runs backwards");
            }
            // */90 would quietly mean every 60 minutes.
            if (step < 1 || step > most - least + 1) {
                throw refusal(item, "needs a step from 1 to " + (most - least + 1));
            }
            for (int value = from; value <= to; value += step) {
                values.set(this == DAY_OF_WEEK ? value % 7 : value);
            }
        }
        return values;
    }

    private int end(Matcher parts, int from) {
        if (parts.group(2) != null) {
            int to = value(parts.group(2));
            return this == DAY_OF_WEEK && to == 0 && from > 0 ? 7 : to;
        }
        if (parts.group(1) != null && parts.group(3) == null) {
            return from;
        }
        return this == DAY_OF_WEEK ? Math.max(from, 6) : most;
    }

    private int value(String word) {
        int value = word.matches("\\d{1,4}")
                ? Integer.parseInt(word)
                : least + List.of(names.split(" ", -1)).indexOf(word.toLowerCase(Locale.ROOT));
        if (value < least || value > most) {
            throw refusal(
                    word, "is not from " + least + " to " + most + (names.isEmpty() ? "" : ", or one of " + names));
        }
        return value;
    }

    private IllegalArgumentException refusal(String item, String why) {
        return new IllegalArgumentException("schedule: the " + title + " '" + item + "' " + why);
    }
}
