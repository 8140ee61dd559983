package dev.croupier.operator.schedule;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ScheduleSpec;
import dev.croupier.crd.ScheduleStatus;
import dev.croupier.crd.ScheduledShuffleJob;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A schedule with the jobs that it has made. Both are needed to know what has run: a job may exist that the status
 * does not show yet, and the status remembers jobs that have been deleted.
 */
record History(ScheduledShuffleJob schedule, List<ShuffleJob> jobs) {
    private static final String READY = "Ready";
    private static final int MOST_LISTED = 100;

    /** Keeps the schedule's own jobs, oldest first. */
    History {
        jobs = jobs.stream()
                .filter(job -> job.hasOwnerReferenceFor(schedule)
                        && ScheduledJobs.timeOf(job).isPresent())
                .sorted(comparing(job -> ScheduledJobs.timeOf(job).orElseThrow()))
                .toList();
    }

    /** Every run up to this time has been dealt with. */
    Instant countsFrom() {
        return lastScheduleTime().orElseGet(this::creationTime);
    }

    /**
     * From when missed runs are owed: the run that was next when the schedule was last looked at. None is after a
     * suspension, or after two changes that nobody saw, which may have been one.
     */
    Optional<Instant> owedFrom() {
        Optional<ScheduleStatus> seen = stored().filter(status -> status.conditions() != null);
        long changes = requireNonNullElse(schedule.getMetadata().getGeneration(), 1L)
                - seen.map(ScheduleStatus::observedGeneration).orElse(0L);
        if (changes > 1) {
            return Optional.empty();
        }
        return seen.isEmpty()
                ? Optional.of(creationTime())
                : seen.map(ScheduleStatus::nextScheduleTime).map(Instant::parse);
    }

    private Optional<Instant> lastScheduleTime() {
        return Stream.concat(
                        stored().map(ScheduleStatus::lastScheduleTime).map(Instant::parse).stream(),
                        jobs.stream().flatMap(job -> ScheduledJobs.timeOf(job).stream()))
                .max(naturalOrder());
    }

    List<ShuffleJob> active() {
        return jobs.stream()
                .filter(job -> !job.isMarkedForDeletion() && !holds(job, JobCondition.FINISHED))
                .toList();
    }

    /** The finished jobs beyond the limits. */
    List<ShuffleJob> expired() {
        ScheduleSpec spec = schedule.getSpec();
        return Stream.concat(
                        allButLast(JobCondition.COMPLETE, requireNonNullElse(spec.successfulJobsHistoryLimit(), 3)),
                        allButLast(JobCondition.FAILED, requireNonNullElse(spec.failedJobsHistoryLimit(), 1)))
                .toList();
    }

    /** The history once the plan's deletions and {@code created} have happened. */
    History after(Plan plan, ShuffleJob created) {
        return new History(
                schedule,
                Stream.concat(jobs.stream().filter(job -> !plan.replaced().contains(job)), Stream.of(created))
                        .toList());
    }

    ScheduleStatus status(Plan plan, Instant now) {
        Long generation = schedule.getMetadata().getGeneration();
        String ready = plan.state().ready ? "True" : "False";
        String since = stored().map(ScheduleStatus::conditions).stream()
                .flatMap(List::stream)
                .filter(old -> old.type().equals(READY) && old.status().equals(ready))
                .map(JobCondition::lastTransitionTime)
                .findFirst()
                .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
        return new ScheduleStatus(
                List.of(new JobCondition(READY, ready, plan.state().reason, plan.message(), since, generation)),
                generation,
                active().stream()
                        .limit(MOST_LISTED)
                        .map(job -> job.getMetadata().getName())
                        .toList(),
                lastScheduleTime().map(Instant::toString).orElse(null),
                lastSuccessfulTime().map(Instant::toString).orElse(null),
                plan.next().map(Instant::toString).orElse(null));
    }

    static boolean holds(ShuffleJob job, String condition) {
        return Optional.ofNullable(job.getStatus())
                .flatMap(status -> status.holding(condition))
                .isPresent();
    }

    private Instant creationTime() {
        return Instant.parse(schedule.getMetadata().getCreationTimestamp());
    }

    private Optional<Instant> lastSuccessfulTime() {
        Stream<String> completions = jobs.stream()
                .filter(job -> holds(job, JobCondition.COMPLETE))
                .flatMap(job -> Optional.ofNullable(job.getStatus()).map(ShuffleJobStatus::completionTime).stream());
        return Stream.concat(stored().map(ScheduleStatus::lastSuccessfulTime).stream(), completions)
                .map(Instant::parse)
                .max(naturalOrder());
    }

    private Stream<ShuffleJob> allButLast(String condition, int kept) {
        List<ShuffleJob> ended = jobs.stream()
                .filter(job -> !job.isMarkedForDeletion() && holds(job, condition))
                .toList();
        return ended.stream().limit(Math.max(0, ended.size() - kept));
    }

    private Optional<ScheduleStatus> stored() {
        return Optional.ofNullable(schedule.getStatus());
    }
}
