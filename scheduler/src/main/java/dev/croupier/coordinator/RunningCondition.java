package dev.croupier.coordinator;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.status.StatusTracker;
import dev.croupier.status.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Says whether a job's work is moving, and what holds it up. */
final class RunningCondition {
    /** Pods start between any two stages. Only a wait longer than that is news. */
    static final Duration USUAL_START = Duration.ofSeconds(10);

    private final JobContext job;
    private final Volumes volumes;
    private final ExecutorPool executors;
    private final StatusTracker status;
    private Instant lastMoving;

    RunningCondition(JobContext job, Volumes volumes, ExecutorPool executors, StatusTracker status) {
        this.job = job;
        this.volumes = volumes;
        this.executors = executors;
        this.status = status;
        lastMoving = job.now();
    }

    /**
     * @param driverNews why there is no driver yet, if nothing blocks it
     * @param time for the status, which shows real times
     */
    void update(Pod driver, String driverNews, Instant time) {
        Instant now = job.now();
        Optional<Blocked> stall;
        if (driver.hasCalled()) {
            stall = stall(now);
        } else {
            lastMoving = now;
            stall = driver.blocked().or(() -> starting(driverNews));
        }
        stall.ifPresentOrElse(
                blocked -> status.waiting(blocked.reason(), blocked.message(), time),
                () -> status.running(hindrance(driver, now), time));
    }

    private Optional<Blocked> stall(Instant now) {
        if (job.runnableStages().isEmpty()) {
            lastMoving = now;
            return Optional.empty();
        }
        Optional<Blocked> server = volumes.blocked();
        if (executors.runningAttempts().findAny().isEmpty()) {
            return executors.blocked().or(() -> server).or(() -> slow("executors are starting", now));
        }
        // An attempt that has to fetch is only waiting while a server is missing.
        boolean allFetch =
                executors.runningAttempts().noneMatch(each -> each.inputs().isEmpty());
        if (allFetch && !volumes.serversOfOutputs().allMatch(Pod::hasCalled)) {
            return server.or(() -> slow("a shuffle server is starting", now));
        }
        lastMoving = now;
        return Optional.empty();
    }

    private Optional<Blocked> slow(String message, Instant now) {
        return now.isAfter(lastMoving.plus(USUAL_START)) ? starting(message) : Optional.empty();
    }

    private String hindrance(Pod driver, Instant now) {
        return Stream.of(Stream.of(driver), volumes.pods(), executors.pods())
                .flatMap(pods -> pods)
                .filter(pod -> pod.hasFallenSilent(now))
                .findFirst()
                .map(pod -> "no heartbeat from " + pod.id)
                .or(() -> volumes.blocked().map(blocked -> "a shuffle server waits: " + blocked.message()))
                .or(() -> executors.blocked().map(blocked -> "an executor waits: " + blocked.message()))
                .orElse("");
    }

    private static Optional<Blocked> starting(String message) {
        return Optional.of(new Blocked(WaitReason.STARTING, message));
    }
}
