package dev.croupier.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.ConcurrencyPolicy;
import dev.croupier.crd.ScheduleSpec;
import dev.croupier.operator.schedule.Plan.Skipped;
import dev.croupier.operator.schedule.Plan.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides whether a run starts. As in a CronJob, of several runs that are overdue only the latest does. */
final class Planner {
    private Planner() {}

    static Plan plan(History history, Instant now) {
        ScheduleSpec spec = history.schedule().getSpec();
        Cron cron;
        try {
            cron = Cron.parse(spec.schedule(), requireNonNullElse(spec.timeZone(), "UTC"));
        } catch (IllegalArgumentException invalid) {
            return Plan.idle(State.INVALID, String.valueOf(invalid.getMessage()), Optional.empty());
        }
        if (Boolean.TRUE.equals(spec.suspend())) {
            return Plan.idle(State.SUSPENDED, "No job is created while spec.suspend is true", Optional.empty());
        }

        Run first = cron.firstAfter(history.lastScheduleTime().orElseGet(history::creationTime));
        if (first.time().isAfter(now)) {
            return Plan.idle(State.SCHEDULED, nextRun(first.time()), Optional.of(first.time()));
        }
        Run due = cron.lastUpTo(now);
        Instant next = cron.firstAfter(now).time();
        Integer deadline = spec.startingDeadlineSeconds();
        if (deadline != null && now.isAfter(due.time().plusSeconds(deadline))) {
            Optional<Skipped> late = Optional.of(new Skipped(first, due, "startingDeadlineSeconds has passed"));
            return new Plan(State.SCHEDULED, nextRun(next), Optional.empty(), List.of(), late, Optional.of(next));
        }
        if (spec.concurrencyPolicy() == ConcurrencyPolicy.FORBID
                && !history.active().isEmpty()) {
            String job = history.active().get(0).getMetadata().getName();
            return Plan.idle(
                    State.WAITING, "The run of " + due.time() + " waits for " + job + " to finish", Optional.of(next));
        }
        Optional<Skipped> overtaken = first.time().isBefore(due.time())
                ? Optional.of(new Skipped(first, cron.lastUpTo(due.time().minusSeconds(1)), "a later one is due"))
                : Optional.empty();
        return new Plan(
                State.SCHEDULED,
                nextRun(next),
                Optional.of(due),
                spec.concurrencyPolicy() == ConcurrencyPolicy.REPLACE ? history.active() : List.of(),
                overtaken,
                Optional.of(next));
    }

    private static String nextRun(Instant time) {
        return "The next run is at " + time;
    }
}
