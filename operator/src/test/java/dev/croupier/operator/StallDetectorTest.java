package dev.croupier.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.status.WaitReason;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
    private final Event mount = event("Warning", "FailedMount", 1);
    private final Event pull = event("Normal", "Pulling", 5);

    @Test
    void aWarningExplainsAPodThatHasGotNoFurther() {
        assertThat(StallDetector.kubeletWarning(List.of(mount, event("Normal", "Scheduled", 2))))
                .contains(new Blocked(WaitReason.VOLUME_NOT_READY, "about FailedMount"));
        assertThat(StallDetector.kubeletWarning(List.of(mount, pull, event("Warning", "FailedCreatePodSandBox", 6))))
                .contains(new Blocked(WaitReason.POD_REJECTED, "about FailedCreatePodSandBox"));
    }

    @Test
    void aSlowPullIsNotBlamedOnEarlierWarnings() {
        assertThat(StallDetector.kubeletWarning(List.of(mount, event("Warning", "DNSConfigForming", 5), pull)))
                .isEmpty();
    }

    private static Event event(String type, String reason, int second) {
        return new EventBuilder()
                .withType(type)
                .withReason(reason)
                .withMessage("about " + reason)
                .withLastTimestamp(Instant.ofEpochSecond(second).toString())
                .build();
    }
}
