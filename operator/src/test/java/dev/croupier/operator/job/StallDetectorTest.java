package dev.croupier.operator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.status.WaitReason;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
    private static final String IN_USE =
            "Multi-Attach error for volume \"data\" Volume is already used by pod(s) other";

    @Test
    void aWarningStandsUntilThePodGetsFurther() {
        Event failedMount = event("Warning", "FailedMount", "no configmap", 5);

        assertThat(explain(event("Normal", "Scheduled", "", 5), failedMount))
                .contains(new Blocked(WaitReason.VOLUME_NOT_READY, "no configmap"));
        assertThat(explain(failedMount, event("Normal", "Pulling", "", 4))).isPresent();
        assertThat(explain(failedMount, event("Normal", "Pulling", "", 5))).isEmpty();
        assertThat(explain(failedMount, event("Normal", "Pulling", "", 6))).isEmpty();
    }

    @Test
    void aSlowPullIsBlamedOnlyOnLaterWarnings() {
        Event pull = event("Normal", "Pulling", "", 5);

        assertThat(explain(event("Warning", "DNSConfigForming", "", 5), pull)).isEmpty();
        assertThat(explain(pull, event("Warning", "FailedCreatePodSandBox", "no network", 6)))
                .contains(new Blocked(WaitReason.POD_REJECTED, "no network"));
    }

    @Test
    void aClaimInUseIsTheCauseUntilThatVolumeIsAttached() {
        Event inUse = event("Warning", "FailedAttachVolume", IN_USE, 1);

        assertThat(explain(inUse, attached("shuffle"), event("Warning", "FailedMount", "timed out", 120)))
                .contains(new Blocked(WaitReason.VOLUME_NOT_READY, IN_USE));
        assertThat(explain(inUse, attached("data"))).isEmpty();
    }

    private static Optional<Blocked> explain(Event... events) {
        return StallDetector.kubeletWarning(List.of(events));
    }

    private static Event attached(String volume) {
        return event(
                "Normal", "SuccessfulAttachVolume", "AttachVolume.Attach succeeded for volume \"" + volume + "\" ", 9);
    }

    private static Event event(String type, String reason, String message, int second) {
        return new EventBuilder()
                .withType(type)
                .withReason(reason)
                .withMessage(message)
                .withLastTimestamp(Instant.ofEpochSecond(second).toString())
                .build();
    }
}
