package dev.croupier.operator.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The runs of a cron expression in a time zone. When the clocks change, a schedule for every hour follows real time.
 * Any other runs each of its times once: a repeated one when it first comes, and a skipped one as the clocks jump.
 */
final class Cron {
    private static final Map<String, String> WORDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    /** More than the longest wait for a 29th of February, which is eight years. */
    private static final int HORIZON_DAYS = 9 * 366;

    private final ZoneId zone;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet daysOfMonth;
    private final BitSet months;
    private final BitSet daysOfWeek;

    /** Cron's rule: where both kinds of day are restricted, either will do. */
    private final boolean eitherDay;

    private Cron(String[] fields, ZoneId zone) {
        this.zone = zone;
        minutes = CronField.MINUTE.parse(fields[0]);
        hours = CronField.HOUR.parse(fields[1]);
        daysOfMonth = CronField.DAY_OF_MONTH.parse(fields[2]);
        months = CronField.MONTH.parse(fields[3]);
        daysOfWeek = CronField.DAY_OF_WEEK.parse(fields[4]);
        eitherDay = Stream.of(fields[2], fields[4]).noneMatch(field -> field.matches("[*?](/1)?"));
    }

    /**
     * Reads a schedule.
     *
     * @throws IllegalArgumentException with a message for the user, also if the schedule would never run
     */
    static Cron parse(String expression, String timeZone) {
        String text = expression.strip();
        String[] fields =
                WORDS.getOrDefault(text.toLowerCase(Locale.ROOT), text).split("\\s+", -1);
        if (fields.length != CronField.values().length) {
            throw new IllegalArgumentException("schedule: '" + text + "' is neither five fields nor one of "
                    + String.join(", ", new TreeSet<>(WORDS.keySet())));
        }
        Cron cron = new Cron(fields, zone(timeZone));
        if (cron.days(Instant.EPOCH, 1).findAny().isEmpty()) {
            throw new IllegalArgumentException("schedule: '" + text + "' names a day that no year has");
        }
        return cron;
    }

    Run firstAfter(Instant time) {
        return days(time, 1)
                .flatMap(day -> Optional.ofNullable(timesOn(day).higher(time)).map(next -> new Run(next, day)).stream())
                .findFirst()
                .orElseThrow();
    }

    /** The last run at or before {@code time}. Its cost does not grow with the number of runs before that. */
    Run lastUpTo(Instant time) {
        return days(time, -1)
                .flatMap(day -> Optional.ofNullable(timesOn(day).floor(time)).map(last -> new Run(last, day)).stream())
                .findFirst()
                .orElseThrow();
    }

    /** The last run that is named for an earlier day. */
    Run lastBefore(LocalDate date) {
        return days(date.atStartOfDay(zone).toInstant(), -1)
                .filter(date::isAfter)
                .flatMap(day -> Optional.ofNullable(timesOn(day).pollLast()).map(last -> new Run(last, day)).stream())
                .findFirst()
                .orElseThrow();
    }

    /** Starts a day early, since a jump of the clocks can move a run past midnight. */
    private Stream<LocalDate> days(Instant from, int direction) {
        return Stream.iterate(LocalDate.ofInstant(from, zone).minusDays(direction), day -> day.plusDays(direction))
                .limit(HORIZON_DAYS)
                .filter(this::runsOn);
    }

    private boolean runsOn(LocalDate day) {
        boolean ofMonth = daysOfMonth.get(day.getDayOfMonth());
        boolean ofWeek = daysOfWeek.get(day.getDayOfWeek().getValue() % 7);
        return months.get(day.getMonthValue()) && (eitherDay ? ofMonth || ofWeek : ofMonth && ofWeek);
    }

    private NavigableSet<Instant> timesOn(LocalDate day) {
        NavigableSet<Instant> times = new TreeSet<>();
        hours.stream()
                .forEach(hour -> minutes.stream().forEach(minute -> times.addAll(instants(day.atTime(hour, minute)))));
        return times;
    }

    private List<Instant> instants(LocalDateTime time) {
        if (hours.cardinality() == 24) {
            return zone.getRules().getValidOffsets(time).stream()
                    .map(time::toInstant)
                    .toList();
        }
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        return List.of(
                change != null && change.isGap()
                        ? change.getInstant()
                        : time.atZone(zone).toInstant());
    }

    /** Only names: an offset such as UTC+2 means the opposite to POSIX and to Java. */
    private static ZoneId zone(String name) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new IllegalArgumentException(
                        "timeZone: '" + name + "' is not the name of a time zone, such as Europe/Paris or UTC"));
    }
}
