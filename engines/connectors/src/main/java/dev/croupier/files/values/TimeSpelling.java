package dev.croupier.files.values;

import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways, besides ISO 8601, in which dates and times are written: many that are recognised, and fewer that are read. */
final class TimeSpelling {
    private static final String ENGLISH_MONTH = "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
            + "|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";

    /** In the languages of western Europe. */
    private static final String MONTH = "(?iu:jan|ene|gen|f[e\u00e9][bv]|m[a\u00e4]r|mrt|a[pvb]r|ma[yiga]|mei|ju[nli]"
            + "|giu|lug|aug|ago|ao\u00fb|se[pt]|o[cktu]t|nov|d[e\u00e9i][cz])\\p{L}{0,7}\\.?";

    private static final String SMALL = "(?:[0-2]?\\d|3[01])";
    private static final String ORDINAL = "\\d\\d?(?:st|nd|rd|th|\\.)?";
    private static final String WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)([a-z]{0,6})(,?) ";
    private static final String HALF_DAY = "\\h?[AaPp]\\.?[Mm]\\.?";
    private static final String CLOCK = "\\d{1,3}:[0-5]\\d(?::[0-5]\\d(?:[.,]\\d+)?)?(?:" + HALF_DAY + ")?";
    private static final String ZONE =
            "(?: ?(?:[Zz]|(?:UTC|GMT)?[+-]\\d\\d?(?::?\\d\\d)?|UTC|[A-Z]{2,3}T|\\[?[A-Z]\\w+/[\\w/]+]?)){0,2}";

    private static final String DAY = String.join(
            "|",
            "\\d\\d?(?:[-/]|\\. ?)\\d\\d?(?:[-/]|\\. ?)\\d{4}",
            "\\d{4}/\\d\\d?/\\d\\d?",
            "(?:19|20)\\d\\d\\.[01]\\d\\.[0-3]\\d",
            "\\d\\d?/\\d\\d?/\\d\\d",
            SMALL + "-" + SMALL + "-\\d\\d",
            "[0-3]\\d\\.[01]\\d\\.\\d\\d",
            ORDINAL + "[-/ ]?(?:de |of )?" + MONTH + ",?[-/ ]?(?:de )?\\d{4}",
            "\\d\\d?[-/ ]?" + ENGLISH_MONTH + "[-/ ]?\\d\\d",
            ENGLISH_MONTH + "[- ]" + ORDINAL + ",?[- ]\\d{4}",
            "\\d{4}[-/ ]" + ENGLISH_MONTH + "[-/ ]\\d\\d?",
            "\\d{4}\u5e74\\d\\d?\u6708\\d\\d?\u65e5");

    private static final Pattern MONTH_OF_A_YEAR =
            Pattern.compile(ENGLISH_MONTH + "(?:[- ]\\d{4}|-\\d\\d)|(?:0?[1-9]|1[0-2])/(?:19|20)\\d\\d");
    private static final Pattern CLOCK_ALONE =
            Pattern.compile("(?:" + CLOCK + "|(?:0?[1-9]|1[0-2])" + HALF_DAY + ")" + ZONE);
    private static final Pattern DATE = Pattern.compile("(?:" + WEEKDAY + ")?(?:(?:" + DAY
            + ")(?:(?:,? +(?:at )?|[T:])\\d\\d?(?:[:h]\\d\\d.*|" + HALF_DAY
            + "))?|\\d{4}-\\d\\d?-\\d\\d?(?:(?:,? +|[Tt])" + CLOCK + ")?" + ZONE
            + "|" + ENGLISH_MONTH + " +\\d\\d? " + CLOCK + ZONE + "(?: \\d{4})?)");

    /** The formats of each item can fit no value in two ways. With points, the day comes first or last. */
    private static final List<List<String>> DAY_FORMATS = List.of(
            List.of("%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"),
            List.of("%m/%d/%Y", "%m-%d-%Y"),
            List.of("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),
            List.of(
                    "%d %b %Y",
                    "%d-%b-%Y", "%d/%b/%Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%d%b%Y"));

    private static final List<String> USUAL_TIMES = List.of("", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p");
    private static final Pattern LEADING_WEEKDAY = Pattern.compile(WEEKDAY);
    private static final Pattern TRAILING_TIME = Pattern.compile("(?<gap>,? |[Tt:])\\d\\d?:\\d\\d(?<seconds>:\\d\\d)?"
            + "(?:(?<point>[.,])\\d{1,6})?(?:(?<halfGap> ?)[AaPp][Mm])?"
            + "(?:(?<offsetGap> ?)[+-]\\d\\d(?::?\\d\\d)?|(?<utc> UTC| GMT|[Zz]))?$");

    private TimeSpelling() {}

    static boolean isRecognised(String value) {
        return DATE.matcher(value).matches() || isClock(value) || isMonth(value);
    }

    /** A time of day, or a duration. */
    static boolean isClock(String value) {
        return CLOCK_ALONE.matcher(value).matches();
    }

    static boolean isMonth(String value) {
        return MONTH_OF_A_YEAR.matcher(value).matches();
    }

    static boolean hasZone(String value) {
        Matcher time = TRAILING_TIME.matcher(value);
        return time.find() && (time.group("offsetGap") != null || time.group("utc") != null);
    }

    /** For each order of day, month and year, the {@code strptime} formats that values like these may have. */
    static List<List<String>> formats(Collection<String> values, boolean withTime) {
        List<String> weekdays =
                values.stream().map(TimeSpelling::weekdayFormat).distinct().toList();
        List<String> times = Stream.concat(
                        values.stream().map(TimeSpelling::timeFormat), withTime ? USUAL_TIMES.stream() : Stream.empty())
                .distinct()
                .toList();
        return DAY_FORMATS.stream()
                .map(days -> times.stream()
                        .flatMap(time -> days.stream().map(day -> day + time))
                        .flatMap(format -> weekdays.stream().map(weekday -> weekday + format))
                        .toList())
                .toList();
    }

    private static String weekdayFormat(String value) {
        Matcher weekday = LEADING_WEEKDAY.matcher(value);
        return weekday.lookingAt() ? (weekday.group(1).isEmpty() ? "%a" : "%A") + weekday.group(2) + " " : "";
    }

    private static String timeFormat(String value) {
        Matcher time = TRAILING_TIME.matcher(value);
        if (!time.find()) {
            return "";
        }
        return time.group("gap")
                + (time.group("halfGap") == null ? "%H:%M" : "%I:%M")
                + (time.group("seconds") == null ? "" : ":%S")
                + followed(time, "point", "%f")
                + followed(time, "halfGap", "%p")
                + followed(time, "offsetGap", "%z")
                + followed(time, "utc", "");
    }

    private static String followed(Matcher time, String group, String format) {
        return time.group(group) == null ? "" : time.group(group) + format;
    }
}
