package dev.croupier.ui.report;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.StageStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A stage's status, placed on the job's clock.
 *
 * @param from the milliseconds from the job's start to the stage's
 */
record TimedStage(StageStatus status, long from, long millis) {
    /** A longest task this many times the median is skew, unless it costs less than starting a task can. */
    private static final int SKEW_RATIO = 3;

    private static final long SKEW_MILLIS = 3000;

    /** A stage that has not ended lasts until {@code now}. */
    static TimedStage of(StageStatus status, Instant jobStart, Instant now) {
        if (status.startTime() == null) {
            return new TimedStage(status, 0, 0);
        }
        Instant start = Instant.parse(status.startTime());
        Instant end = status.completionTime() == null ? now : Instant.parse(status.completionTime());
        return new TimedStage(status, between(jobStart, start), between(start, end));
    }

    static long between(Instant start, Instant end) {
        return Math.max(0, Duration.between(start, end).toMillis());
    }

    int id() {
        return status.id();
    }

    boolean ran() {
        return status.startTime() != null;
    }

    List<String> choices() {
        return requireNonNullElse(status.choices(), List.of());
    }

    /** A step, and the rows that it gave as text. */
    record Step(String name, String count) {}

    List<Step> steps() {
        return requireNonNullElse(status.steps(), List.<StageStatus.StepRows>of()).stream()
                .map(step -> new Step(step.step(), Units.number(step.rows())))
                .toList();
    }

    long medianTask() {
        return requireNonNullElse(status.medianTaskMillis(), 0L);
    }

    long longestTask() {
        return requireNonNullElse(status.longestTaskMillis(), 0L);
    }

    double skew() {
        return (double) Math.max(1, longestTask()) / Math.max(1, medianTask());
    }

    boolean isSkewed() {
        return skew() >= SKEW_RATIO && longestTask() - medianTask() >= SKEW_MILLIS;
    }

    String name() {
        return status.name();
    }

    String state() {
        return status.state();
    }
}
