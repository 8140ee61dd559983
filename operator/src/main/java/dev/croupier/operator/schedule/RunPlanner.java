package dev.croupier.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.ConcurrencyPolicy;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ScheduleSpec;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.operator.schedule.Plan.Skipped;
import dev.croupier.operator.schedule.Plan.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides whether a run starts. */
final class RunPlanner {
    private RunPlanner() {}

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

        Run first = cron.firstAfter(history.countsFrom());
        if (first.time().isAfter(now)) {
            return Plan.idle(State.SCHEDULED, nextRun(first.time()), Optional.of(first.time()));
        }
        Backlog backlog = Backlog.of(history, cron, now);
        Optional<Run> start = backlog.runs().stream().findFirst();
        Run lastPassed =
                cron.lastUpTo(start.map(run -> run.time().minusSeconds(1)).orElse(now));
        Optional<Skipped> skipped = Optional.of(new Skipped(first, lastPassed, backlog.whyNoMore()))
                .filter(runs -> !first.time().isAfter(lastPassed.time()));
        Instant next = backlog.runs().stream()
                .skip(1)
                .findFirst()
                .orElseGet(() -> cron.firstAfter(now))
                .time();
        ConcurrencyPolicy policy = requireNonNullElse(spec.concurrencyPolicy(), ConcurrencyPolicy.FORBID);
        List<ShuffleJob> replaced =
                policy == ConcurrencyPolicy.REPLACE && start.isPresent() ? history.active() : List.of();
        Plan plan = new Plan(State.SCHEDULED, nextRun(next), start, replaced, skipped, Optional.of(next));
        if (start.isEmpty()) {
            return plan;
        }
        Instant time = start.get().time();
        return history.active().stream()
                .filter(job -> holdsBack(job, time, policy))
                .findFirst()
                .map(job -> Plan.idle(
                        State.WAITING,
                        "The run of " + time + " waits for " + job.getMetadata().getName() + " to finish",
                        Optional.of(time)))
                .orElse(plan);
    }

    /** Under any policy, missed runs go one at a time: a run waits for a job that was created when it was due too. */
    private static boolean holdsBack(ShuffleJob job, Instant run, ConcurrencyPolicy policy) {
        return policy == ConcurrencyPolicy.FORBID
                || !Instant.parse(job.getMetadata().getCreationTimestamp()).isBefore(run)
                || (policy == ConcurrencyPolicy.REPLACE && History.holds(job, JobCondition.PUBLISHING));
    }

    private static String nextRun(Instant time) {
        return "The next run is at " + time;
    }
}
