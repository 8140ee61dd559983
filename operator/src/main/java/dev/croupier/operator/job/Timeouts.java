package dev.croupier.operator.job;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.FailureReason;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches one job's {@code startTimeoutSeconds} and {@code activeDeadlineSeconds}. */
final class Timeouts {
    /** The failure of a job whose time is up. */
    record Expiry(FailureReason reason, String message) {}

    private @Nullable Instant failingSince;

    Optional<Expiry> check(ShuffleJobSpec spec, ShuffleJobStatus status, Instant now) {
        return startTimeout(spec, status, now).or(() -> deadline(spec, status, now));
    }

    private Optional<Expiry> startTimeout(ShuffleJobSpec spec, ShuffleJobStatus status, Instant now) {
        Optional<JobCondition> fault = Conditions.waitingFor(status, "ImagePullFailed", "VolumeNotReady", "PodRejected")
                .filter(running -> !StallDetector.isClaimInUse(running.message()));
        if (fault.isEmpty()) {
            // Between two tries a pod is merely starting, which is no sign that the cause is gone.
            if (Conditions.waitingFor(status, "Starting").isEmpty()) {
                failingSince = null;
            }
            return Optional.empty();
        }
        failingSince = Objects.requireNonNullElse(failingSince, now);
        if (spec.suspended() || now.isBefore(failingSince.plus(spec.startTimeout()))) {
            return Optional.empty();
        }
        return Optional.of(new Expiry(
                FailureReason.START_TIMEOUT,
                "a pod could not start for " + spec.startTimeout().toSeconds() + " s (startTimeoutSeconds): "
                        + fault.get().reason() + ": " + fault.get().message()));
    }

    /** As for a batch Job, the time stands still while the job is suspended, and starts anew when it is resumed. */
    private static Optional<Expiry> deadline(ShuffleJobSpec spec, ShuffleJobStatus status, Instant now) {
        Integer seconds = spec.activeDeadlineSeconds();
        if (seconds == null
                || spec.suspended()
                || status.holding(JobCondition.SUSPENDED).isPresent()) {
            return Optional.empty();
        }
        String since = status.condition(JobCondition.SUSPENDED)
                .map(JobCondition::lastTransitionTime)
                .orElseGet(() -> Objects.requireNonNull(status.startTime()));
        if (now.isBefore(Instant.parse(since).plusSeconds(seconds))) {
            return Optional.empty();
        }
        String doing = status.condition(JobCondition.RUNNING)
                .filter(running -> !running.holds())
                .map(running -> ". It was waiting: " + running.reason() + ": " + running.message())
                .orElse("");
        return Optional.of(new Expiry(
                FailureReason.DEADLINE_EXCEEDED,
                "the job did not finish in " + seconds + " s (activeDeadlineSeconds)" + doing));
    }
}
