package dev.croupier.coordinator.job;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.coordinator.executors.ExecutorPool;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.Pod;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.status.StatusTracker;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.coordinator.volumes.Volume;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.scheduler.RunnableStage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says whether a job's work is moving, and what holds it up. */
final class RunningCondition {
    /** Pods start between any two stages. Only a wait longer than that is news. */
    static final Duration USUAL_START = Duration.ofSeconds(10);

    private final InstantSource clock;
    private final JobResources resources;
    private final Drivers drivers;
    private final VolumePool volumes;
    private final ExecutorPool executors;
    private final Recovery recovery;
    private final StatusTracker status;
    private Instant lastMoving;
    private @Nullable Instant starvedSince;
    private Optional<Blocked> obstacle = Optional.empty();

    RunningCondition(InstantSource clock, JobResources resources, Recovery recovery, StatusTracker status) {
        this.clock = clock;
        this.resources = resources;
        drivers = resources.drivers();
        volumes = resources.volumes();
        executors = resources.executors();
        this.recovery = recovery;
        this.status = status;
        lastMoving = clock.instant();
    }

    Optional<Blocked> obstacle() {
        return obstacle;
    }

    Optional<Instant> starvedSince() {
        return Optional.ofNullable(starvedSince);
    }

    /** @param time for the status, which shows real times */
    void update(List<RunnableStage> stages, Instant time) {
        Instant now = clock.instant();
        Pod driver = drivers.pod();
        Optional<Blocked> stall;
        if (!driver.hasCalled()) {
            moving(now);
            stall = driver.blocked().or(() -> driver.mayHoldWork() ? reports() : starting(drivers.news()));
        } else {
            stall = recovery.isUnderWay() ? volumes.blocked().or(this::reports) : stall(stages, now);
            stall.ifPresent(blocked -> noteHunger(blocked.reason(), time));
        }
        obstacle = stall;
        stall.ifPresentOrElse(
                blocked -> status.waiting(blocked.reason(), blocked.message(), time),
                () -> status.running(hindrance(now), time));
    }

    /** @param podsGone whether the launcher has seen the last of the job's pods */
    void held(Hold hold, boolean podsGone, Instant time) {
        moving(clock.instant());
        obstacle = Optional.empty();
        if (hold instanceof Hold.Queued queued) {
            status.waiting(WaitReason.QUEUED, queued.message(), time);
            status.suspended(false, time);
        } else {
            status.waiting(
                    WaitReason.SUSPENDED,
                    podsGone ? "spec.suspend is true" : "spec.suspend is true, and the pods are stopping",
                    time);
            if (podsGone) {
                status.suspended(true, time);
            }
        }
    }

    private Optional<Blocked> stall(List<RunnableStage> stages, Instant now) {
        if (stages.isEmpty()) {
            // The driver asks the servers for the sizes that it plans the next stage from.
            if (volumes.withOutputs().anyMatch(Volume::isAwaited)) {
                return missingServer(now);
            }
            moving(now);
            return Optional.empty();
        }
        if (executors.runningAttempts().findAny().isEmpty()) {
            return executors.blocked().or(volumes::blocked).or(() -> slow("executors are starting", now));
        }
        // An attempt that has to fetch is only waiting while a server is missing.
        boolean allFetch =
                executors.runningAttempts().noneMatch(each -> each.inputs().isEmpty());
        if (allFetch
                && !volumes.withOutputs().allMatch(volume -> volume.server().hasCalled())) {
            return missingServer(now);
        }
        moving(now);
        return Optional.empty();
    }

    private Optional<Blocked> missingServer(Instant now) {
        return volumes.blocked().or(() -> slow("a shuffle server is starting", now));
    }

    private void moving(Instant now) {
        lastMoving = now;
        starvedSince = null;
    }

    /** A pod that takes another's place is starting for a moment, and that ends no hunger. */
    private void noteHunger(WaitReason reason, Instant time) {
        if (reason == WaitReason.QUOTA_EXCEEDED || reason == WaitReason.UNSCHEDULABLE) {
            starvedSince = requireNonNullElse(starvedSince, time);
        } else if (reason != WaitReason.STARTING) {
            starvedSince = null;
        }
    }

    private Optional<Blocked> reports() {
        return starting("waiting to hear from " + recovery.awaited().findFirst().orElseGet(drivers::pod).id
                + " what is already done");
    }

    private Optional<Blocked> slow(String message, Instant now) {
        return now.isAfter(lastMoving.plus(USUAL_START)) ? starting(message) : Optional.empty();
    }

    private String hindrance(Instant now) {
        return resources
                .pods()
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
