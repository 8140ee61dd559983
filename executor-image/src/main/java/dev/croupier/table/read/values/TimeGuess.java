package dev.croupier.table.read.values;

import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which date or time type, and which format, fits all the values of a column so far. */
final class TimeGuess {
    private static final int MAX_KEPT = 2000;
    private static final int LONGEST_VALUE = 64;

    private static final Pattern ISO_DAY_ALONE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");
    private static final List<IsoType> ISO_TYPES = List.of(
            new IsoType("DATE", ISO_DAY_ALONE),
            new IsoType("TIME", Pattern.compile("\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?")),
            new IsoType("TIMESTAMP", Pattern.compile("(?!.*Z)" + TimeType.isoPattern("TIMESTAMP"))),
            new IsoType(TimeType.WITH_ZONE, Pattern.compile(TimeType.isoPattern(TimeType.WITH_ZONE))),
            new IsoType("TIMESTAMP_NS", Pattern.compile(TimeType.isoPattern("TIMESTAMP_NS"))));

    private static final String MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}";
    private static final Pattern LOOKS_LIKE_A_DATE = Pattern.compile("(?:\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}"
            + "|\\d{4}/\\d\\d?/\\d\\d?|\\d\\d?/\\d\\d?/\\d\\d|\\d\\d?[- ]" + MONTH + "[- ]\\d\\d(?:\\d\\d)?|" + MONTH
            + " \\d\\d?, \\d{4})(?:,? \\d\\d?:\\d\\d.*)?");

    /** Each item lists formats that no value can fit in two ways. With points, the day always comes first. */
    private static final List<List<String>> KNOWN_FORMATS = List.of(
            List.of("%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"),
            List.of("%m/%d/%Y", "%m-%d-%Y"),
            List.of("%Y/%m/%d"),
            List.of("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"));

    private static final List<String> KNOWN_TIMES = List.of("", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p");

    private record IsoType(String sql, Pattern pattern) {
        boolean fits(String value) {
            return pattern.matcher(value).matches();
        }
    }

    private final Spellings spellings;
    private final List<IsoType> isoTypes = new ArrayList<>(ISO_TYPES);
    private final Map<String, Example> others = new LinkedHashMap<>();
    private final boolean hasFormats;
    private String lastIso = "";

    TimeGuess(Spellings spellings) {
        this.spellings = spellings;
        this.hasFormats = !spellings.formats().isEmpty();
    }

    /** Takes note of a value, and tells whether it looks like a date or time. */
    boolean add(String value, Example example) {
        if (!hasFormats && hasShapeOf(lastIso, value)) {
            return true;
        }
        boolean possible = value.length() >= "1/1/24".length() && value.length() <= LONGEST_VALUE;
        boolean iso = possible && isIso(value);
        boolean likeADate = iso || (possible && LOOKS_LIKE_A_DATE.matcher(value).matches());
        if (iso) {
            isoTypes.removeIf(type -> !type.fits(value));
            lastIso = value;
        }
        if ((hasFormats ? value.length() <= LONGEST_VALUE : likeADate && !iso) && others.size() < MAX_KEPT) {
            others.putIfAbsent(value, example);
        }
        return likeADate;
    }

    /** The type, if the formats in the options fit the column. */
    Optional<Scalar> typeByOptions(Session session) {
        List<TimeType> types = new ArrayList<>();
        spellings.dateFormat().ifPresent(format -> types.add(new TimeType("DATE", List.of(format))));
        if (spellings.timestampFormat().isPresent()) {
            String parsed = TimeType.parse("''", spellings.formats());
            String type = session.describe("SELECT " + parsed).columns().get(0).type();
            types.add(new TimeType(type, spellings.formats()));
        }
        // If most values have the format, the others are bad rows, and no reason to call the column text.
        List<Long> counts = countFitting(types, true, session);
        long most = counts.stream().max(Long::compare).orElse(0L);
        return most * 2 > others.size() ? Optional.of(types.get(counts.indexOf(most))) : Optional.empty();
    }

    /** The type of a column whose values all look like dates or times. */
    Scalar type(Session session) {
        if (isoTypes.isEmpty()) {
            return Scalar.text();
        }
        others.keySet().removeIf(TimeGuess::isIso);
        if (others.isEmpty()) {
            return new TimeType(isoTypes.get(0).sql(), List.of());
        }
        if (spellings.plainOnly()) {
            return Scalar.text();
        }
        boolean withTime = !isoTypes.get(0).sql().equals("DATE")
                || others.keySet().stream().anyMatch(value -> value.contains(":"));
        List<TimeType> types = KNOWN_FORMATS.stream()
                .map(days -> withTime ? new TimeType("TIMESTAMP", withTimes(days)) : new TimeType("DATE", days))
                .toList();
        List<Long> counts = countFitting(types, false, session);
        int first = counts.indexOf((long) others.size());
        if (first >= 0 && first == counts.lastIndexOf((long) others.size())) {
            return types.get(first);
        }
        String time = withTime ? " %H:%M" : "";
        return Scalar.doubtful((first >= 0 ? "the day or the month may come first" : "no one format is sure to fit")
                + " in dates such as " + others.values().iterator().next() + ". Set options."
                + (withTime ? "timestampFormat" : "dateFormat") + ", for example to %d/%m/%Y" + time
                + " or %m/%d/%y" + time);
    }

    private List<Long> countFitting(List<TimeType> types, boolean byFormatOnly, Session session) {
        if (types.isEmpty() || others.isEmpty()) {
            return List.of();
        }
        String counts = Sql.list(
                types,
                type -> "count(" + type.value("text") + ")"
                        + (byFormatOnly ? " FILTER (" + TimeType.parse("text", type.formats()) + " IS NOT NULL)" : ""));
        return session.query(
                "SELECT unnest([" + counts + "]) FROM unnest([" + Sql.list(others.keySet(), Sql::literal)
                        + "]) AS sample(text)",
                row -> row.getLong(1));
    }

    private static List<String> withTimes(List<String> days) {
        return days.stream()
                .flatMap(day -> KNOWN_TIMES.stream().map(time -> day + time))
                .toList();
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
        return ISO_TYPES.stream().anyMatch(type -> type.fits(value));
    }
}
