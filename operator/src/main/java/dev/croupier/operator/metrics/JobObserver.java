package dev.croupier.operator.metrics;

import dev.croupier.coordinator.events.Totals;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the changes of one open job into metrics and log lines. One thread at a time may use it. */
public final class JobObserver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobObserver.class);
    private static final String JOBS = "croupier.jobs";
    private static final String RUNNING = "croupier.tasks.running";

    private static final Map<String, ToLongFunction<Totals>> COUNTERS = Map.of(
            "croupier.attempts.launched", Totals::attemptsLaunched,
            "croupier.attempts.succeeded", Totals::attemptsSucceeded,
            "croupier.attempts.failed", Totals::attemptsFailed,
            "croupier.shuffle.written.bytes", Totals::shuffleBytesWritten,
            "croupier.spilled.bytes", Totals::bytesSpilled,
            "croupier.pods.lost", Totals::podsLost,
            "croupier.volumes.lost", Totals::volumesLost);

    private final Metrics metrics;
    private final String job;
    private final Tags tags;
    private Totals counted = new Totals(0, 0, 0, 0, 0, 0, 0, 0);
    private Map<Integer, String> stageStates = Map.of();
    private @Nullable String state;
    private boolean ended;

    JobObserver(Metrics metrics, String namespace, String name) {
        this.metrics = metrics;
        this.job = namespace + "/" + name;
        // Prometheus keeps the label "namespace" for the operator's own.
        this.tags = Tags.of("job_namespace", namespace);
        // An increase shows only in a series that has been seen before it.
        List.of(JobCondition.COMPLETE, JobCondition.FAILED)
                .forEach(end -> metrics.jobDuration(tags.and("result", end)));
    }

    public void observe(ShuffleJobStatus status, Totals totals) {
        if (ended) {
            return;
        }
        COUNTERS.forEach(
                (name, total) -> metrics.count(name, tags, total.applyAsLong(totals) - total.applyAsLong(counted)));
        metrics.move(RUNNING, tags, totals.attemptsRunning() - counted.attemptsRunning());
        counted = totals;
        logStages(status.stagesOrEmpty());
        if (status.finished()) {
            finish(status);
            return;
        }
        String now =
                Optional.ofNullable(status.summary()).map(JobSummary::state).orElse("Starting");
        if (!now.equals(state)) {
            leaveState();
            state = now;
            metrics.move(JOBS, tags.and("state", now), 1);
            LOG.info("Job {}: {}{}", job, now, why(status));
        }
    }

    /** Takes the job out of the gauges, whether it finished or was deleted. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            leaveState();
            metrics.move(RUNNING, tags, -counted.attemptsRunning());
        }
    }

    private void finish(ShuffleJobStatus status) {
        close();
        Optional<JobCondition> failure = status.holding(JobCondition.FAILED);
        String result = failure.isPresent() ? JobCondition.FAILED : JobCondition.COMPLETE;
        if (status.startTime() != null && status.completionTime() != null) {
            metrics.jobDuration(tags.and("result", result))
                    .record(Duration.between(
                            Instant.parse(status.startTime()), Instant.parse(status.completionTime())));
        }
        failure.ifPresent(failed -> metrics.count("croupier.job.failures", tags.and("reason", failed.reason()), 1));
        LOG.info(
                "Job {}: {}{}",
                job,
                result,
                failure.map(failed -> " (" + failed.reason() + ")").orElse(""));
    }

    private void logStages(List<StageStatus> stages) {
        for (StageStatus stage : stages) {
            if (!stage.state().equals(stageStates.get(stage.id()))) {
                StageStatus.Tasks tasks = stage.tasks();
                LOG.info(
                        "Job {}, stage {}: {}, {}/{} tasks",
                        job,
                        stage.id(),
                        stage.state(),
                        tasks.succeeded(),
                        tasks.total());
            }
        }
        stageStates =
                stages.stream().collect(Collectors.toMap(StageStatus::id, StageStatus::state, (first, last) -> last));
    }

    private void leaveState() {
        if (state != null) {
            metrics.move(JOBS, tags.and("state", state), -1);
        }
    }

    private static String why(ShuffleJobStatus status) {
        return status.condition(JobCondition.RUNNING)
                .filter(running -> !running.holds())
                .map(running -> ": " + running.message())
                .orElse("");
    }
}
