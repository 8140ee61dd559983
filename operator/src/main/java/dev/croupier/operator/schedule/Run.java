package dev.croupier.operator.schedule;

import java.time.Instant;
import java.time.LocalDate;

/**
 * One time of a schedule.
 *
 * @param date the day that the schedule named, in its own time zone
 */
record Run(Instant time, LocalDate date) {
    /** The same for every operator, so that the API server refuses a second job for one run. */
    String jobName(String schedule) {
        return schedule + "-" + time.getEpochSecond() / 60;
    }
}
