package dev.croupier.files.values;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which date or time type, and which format, fits all the values of a column so far. */
final class TimeGuess implements Serializable {
    private static final int LONGEST_VALUE = 64;

    private enum IsoType {
        DATE("DATE", "\\d{4}-\\d\\d?-\\d\\d?"),
        TIME("TIME", "(?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,6})?|24:00:00"),
        TIMESTAMP("TIMESTAMP", "(?!.*Z)" + TimeType.isoPattern("TIMESTAMP")),
        WITH_ZONE(TimeType.WITH_ZONE, TimeType.isoPattern(TimeType.WITH_ZONE)),
        NANOSECONDS("TIMESTAMP_NS", TimeType.isoPattern("TIMESTAMP_NS"));

        private final String sql;
        private final Pattern pattern;

        IsoType(String sql, String pattern) {
            this.sql = sql;
            this.pattern = Pattern.compile(pattern);
        }

        boolean fits(String value) {
            return pattern.matcher(value).matches();
        }
    }

    /** Not {@code 3:16}, which is as likely a duration, a score or a verse. */
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?:[01]\\d|2[0-3]):\\d\\d"
            + "|(?:[01]?\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,6})?|(?:0?[1-9]|1[0-2]):\\d\\d(?::\\d\\d)? ?[AaPp][Mm]");

    private static final Pattern HAS_TIME = Pattern.compile(":|\\dh\\d|\\d ?[AaPp]\\.?[Mm]");

    private final Spellings spellings;
    private final int room;
    private final List<IsoType> isoTypes = new ArrayList<>(List.of(IsoType.values()));
    /** Values that are not ISO 8601, and all values if an option gives a format. */
    private final Map<String, Example> kept = new LinkedHashMap<>();
    /** The ISO values that ruled a type out. */
    private final List<Example> narrowing = new ArrayList<>();

    private final boolean hasFormats;
    private String lastIso = "";

    /** Keeps up to {@code room} values to try formats on. */
    TimeGuess(Spellings spellings, int room) {
        this.spellings = spellings;
        this.room = room;
        this.hasFormats = !spellings.formats().isEmpty();
    }

    /** Takes note of a value, and tells whether it looks like a date or time. */
    boolean add(String value, Example example) {
        if (!hasFormats && hasShapeOf(lastIso, value)) {
            return true;
        }
        if (value.length() > LONGEST_VALUE) {
            return false;
        }
        boolean iso = isIso(value);
        boolean recognised = iso || TimeSpelling.isRecognised(value);
        if (iso) {
            if (isoTypes.removeIf(type -> !type.fits(value))) {
                narrowing.add(example);
            }
            lastIso = IsoType.TIME.fits(value) ? "" : value;
        }
        if (hasFormats || (recognised && !iso)) {
            keep(value, example);
        }
        return recognised;
    }

    void merge(TimeGuess other) {
        if (isoTypes.retainAll(other.isoTypes)) {
            narrowing.addAll(other.narrowing);
        }
        other.kept.forEach(this::keep);
    }

    /** The type, if the formats in the options fit the column. */
    Optional<Scalar> typeByOptions(Session session) {
        List<TimeType> types = new ArrayList<>();
        String dateFormat = spellings.dateFormat();
        if (dateFormat != null) {
            types.add(new TimeType("DATE", List.of(dateFormat), spellings.namedFormats()));
        }
        if (spellings.timestampFormat() != null) {
            String parsed = TimeType.parse("''", spellings.formats());
            String type = session.describe("SELECT " + parsed).columns().get(0).type();
            types.add(new TimeType(type, spellings.formats(), spellings.namedFormats()));
        }
        // If most values have the format, the others are bad rows, and no reason to call the column text.
        List<Long> counts = countFitting(types, List.copyOf(kept.keySet()), true, session);
        long most = counts.stream().max(Long::compare).orElse(0L);
        return most * 2 > kept.size() ? Optional.of(types.get(counts.indexOf(most))) : Optional.empty();
    }

    /** The type of a column whose values all look like dates or times. */
    Scalar type(Session session) {
        List<String> others =
                kept.keySet().stream().filter(value -> !isIso(value)).toList();
        if (others.isEmpty() && !isoTypes.isEmpty()) {
            return new TimeType(isoTypes.get(0).sql);
        }
        if (spellings.plainOnly()) {
            return Scalar.text();
        }
        if (isoTypes.isEmpty()) {
            return Scalar.doubtful("no one type holds both " + narrowing.get(0) + " and "
                    + narrowing.get(narrowing.size() - 1) + ". Convert them in a select");
        }
        return others.stream().allMatch(TimeSpelling::isClock) && isoTypes.contains(IsoType.TIME)
                ? typeOfClocks(others)
                : typeOfDates(others, session);
    }

    private Scalar typeOfClocks(List<String> clocks) {
        return clocks.stream()
                .filter(clock -> !TIME_OF_DAY.matcher(clock).matches())
                .findFirst()
                .map(odd -> Scalar.doubtful("it is not clear whether " + kept.get(odd)
                        + " is a time of day or a duration. Declare it as TIME or INTERVAL in columns, if it starts"
                        + " with the hours"))
                .orElseGet(() -> new TimeType("TIME"));
    }

    private Scalar typeOfDates(List<String> dates, Session session) {
        IsoType iso = isoTypes.get(0);
        boolean withTime = iso != IsoType.DATE || dates.stream().anyMatch(HAS_TIME.asPredicate());
        boolean withZone = iso == IsoType.WITH_ZONE || dates.stream().anyMatch(TimeSpelling::hasZone);
        String sql = withZone ? TimeType.WITH_ZONE : withTime ? "TIMESTAMP" : "DATE";
        List<TimeType> types = TimeSpelling.formats(dates, withTime).stream()
                .map(formats -> new TimeType(sql, formats, ""))
                .toList();
        List<Long> counts = countFitting(types, dates, false, session);
        int first = counts.indexOf((long) dates.size());
        List<String> unmatched = hasFormats ? unmatchedByOptions(dates, session) : dates;
        // A format that fits none of them may be meant for another column.
        if (first >= 0 && first == counts.lastIndexOf((long) dates.size()) && unmatched.size() == dates.size()) {
            return types.get(first);
        }
        String option = "options." + (withTime ? "timestampFormat" : "dateFormat");
        if (hasFormats && !unmatched.isEmpty()) {
            return Scalar.doubtful(kept.get(unmatched.get(0)) + " does not match " + spellings.namedFormats()
                    + ". Give " + option + " the format of that value");
        }
        String year = (dates.get(0).matches(".*\\d{4}.*") ? "%Y" : "%y") + (withTime ? " %H:%M" : "");
        return Scalar.doubtful((first >= 0 ? "the day or the month may come first" : "no one format is sure to fit")
                + " in dates such as " + kept.get(dates.get(0)) + ". Set " + option + ", for example to "
                + (TimeSpelling.isMonth(dates.get(0)) ? "%b %Y or %m/%Y" : "%d/%m/" + year + " or %m/%d/" + year));
    }

    private List<String> unmatchedByOptions(List<String> values, Session session) {
        return session.query(
                "SELECT text FROM " + table(values) + " WHERE NOT coalesce(year("
                        + TimeType.parse("text", spellings.formats()) + ") >= 100, false)",
                row -> row.getString(1));
    }

    private void keep(String value, Example example) {
        if (kept.size() < room) {
            kept.putIfAbsent(value, example);
        }
    }

    private static List<Long> countFitting(
            List<TimeType> types, List<String> values, boolean byFormatOnly, Session session) {
        if (types.isEmpty() || values.isEmpty()) {
            return List.of();
        }
        String counts = Sql.list(
                types,
                type -> "count(" + type.value("text") + ")"
                        + (byFormatOnly ? " FILTER (" + TimeType.parse("text", type.formats()) + " IS NOT NULL)" : ""));
        return session.query("SELECT unnest([" + counts + "]) FROM " + table(values), row -> row.getLong(1));
    }

    private static String table(List<String> values) {
        return "unnest([" + Sql.list(values, Sql::literal) + "]) AS sample(text)";
    }

    /** Whether two values differ only in their digits, and are too short to have a fraction finer than microseconds. */
    private static boolean hasShapeOf(String known, String value) {
        int point = known.indexOf('.');
        boolean same = known.length() == value.length() && (point < 0 || known.length() - point <= ".123456".length());
        for (int i = 0; same && i < value.length(); i++) {
            same = known.charAt(i) == value.charAt(i)
                    || (Character.isDigit(known.charAt(i)) && Character.isDigit(value.charAt(i)));
        }
        return same;
    }

    private static boolean isIso(String value) {
        return List.of(IsoType.values()).stream().anyMatch(type -> type.fits(value));
    }
}
