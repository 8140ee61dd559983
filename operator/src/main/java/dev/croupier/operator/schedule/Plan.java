package dev.croupier.operator.schedule;

import dev.croupier.crd.ShuffleJob;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a schedule should do now.
 *
 * @param replaced unfinished jobs to delete before {@code start} is created
 * @param skipped runs that will never start
 * @param next the time of the oldest run that has yet to start, which has passed if that run waits
 */
record Plan(
        State state,
        String message,
        Optional<Run> start,
        List<ShuffleJob> replaced,
        Optional<Skipped> skipped,
        Optional<Instant> next) {

    /** The reasons of the condition Ready. */
    enum State {
        SCHEDULED("Scheduled", true),
        SUSPENDED("Suspended", true),
        WAITING("WaitingForJob", true),
        INVALID("InvalidSchedule", false),
        REJECTED("JobRejected", false);

        final String reason;
        final boolean ready;

        State(String reason, boolean ready) {
            this.reason = reason;
            this.ready = ready;
        }
    }

    /** All the runs from {@code first} to {@code last}. */
    record Skipped(Run first, Run last, String why) {
        String message() {
            String runs = first.equals(last)
                    ? "the run of " + first.time()
                    : "the runs from " + first.time() + " to " + last.time();
            return "Skipped " + runs + ": " + why;
        }
    }

    static Plan idle(State state, String message, Optional<Instant> next) {
        return new Plan(state, message, Optional.empty(), List.of(), Optional.empty(), next);
    }
}
