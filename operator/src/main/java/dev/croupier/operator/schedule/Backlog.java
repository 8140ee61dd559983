package dev.croupier.operator.schedule;

import dev.croupier.crd.ScheduleSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The runs that are due and should still start, oldest first. A missed run is made up if its job would differ from those
 * of the later ones, as it does when the template uses the run's time or date. The latest run is always among them.
 *
 * @param whyNoMore why the run before the first is not
 */
record Backlog(List<Run> runs, String whyNoMore) {
    static final int MOST_RUNS = 100;

    /** Looks back from {@code now}, so its cost does not grow with the time that has been missed. */
    static Backlog of(History history, Cron cron, Instant now) {
        ScheduleSpec spec = history.schedule().getSpec();
        boolean byTime = ScheduledJobs.usesTime(spec);
        boolean byDate = ScheduledJobs.usesDate(spec);
        Integer deadline = spec.startingDeadlineSeconds();
        Instant owedFrom = history.owedFrom().orElse(Instant.MAX);
        Instant counted = history.countsFrom();
        List<Run> runs = new ArrayList<>();
        for (Run run = cron.lastUpTo(now); run.time().isAfter(counted); ) {
            if (deadline != null && now.isAfter(run.time().plusSeconds(deadline))) {
                return new Backlog(runs, "startingDeadlineSeconds has passed");
            } else if (!runs.isEmpty() && run.time().isBefore(owedFrom)) {
                return new Backlog(runs, "the schedule was suspended or changed meanwhile");
            } else if (runs.size() == MOST_RUNS) {
                return new Backlog(runs, "only the latest " + MOST_RUNS + " are made up");
            }
            runs.add(0, run);
            if (!byTime && !byDate) {
                break;
            }
            run = byTime ? cron.lastUpTo(run.time().minusSeconds(1)) : cron.lastBefore(run.date());
        }
        return new Backlog(runs, "a later one is due");
    }
}
