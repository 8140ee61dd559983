package dev.croupier.operator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Jobs;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TimeoutsTest {
    private final Timeouts timeouts = new Timeouts();

    @Test
    void onlyAFaultCountsTowardTheStartTimeout() {
        for (String wait : new String[] {"QuotaExceeded", "Unschedulable", "Queued"}) {
            assertThat(check("", wait, 0)).isEmpty();
            assertThat(check("", wait, 1_000)).isEmpty();
        }
        assertThat(check("", "ImagePullFailed", 1_000)).isEmpty();
        assertThat(check("", "Starting", 1_300)).isEmpty();
        assertThat(check("", "ImagePullFailed", 1_599)).isEmpty();
        assertThat(check("", "ImagePullFailed", 1_600))
                .contains("a pod could not start for 600 s (startTimeoutSeconds): ImagePullFailed: words");
    }

    @Test
    void aClaimThatAnotherNodeHasIsWaitedForWithoutLimit() {
        ShuffleJobStatus inUse = status("VolumeNotReady", "Multi-Attach error for volume", 0);

        assertThat(timeouts.check(Jobs.job("").getSpec(), inUse, Instant.EPOCH)).isEmpty();
        assertThat(timeouts.check(Jobs.job("").getSpec(), inUse, Instant.ofEpochSecond(1_000)))
                .isEmpty();
        assertThat(check("", "VolumeNotReady", 1_001)).isEmpty();
        assertThat(check("", "VolumeNotReady", 1_601)).isPresent();
    }

    @Test
    void theDeadlineCountsFromTheLastResumeAndNotWhileSuspended() {
        String spec = "activeDeadlineSeconds: 30\n";

        assertThat(check(spec, "Queued", 129)).isEmpty();
        assertThat(check(spec + "suspend: true", "Queued", 130)).isEmpty();
        assertThat(check(spec, "Queued", 130).orElseThrow()).contains("30 s (activeDeadlineSeconds)", "Queued: words");
    }

    @Test
    void aNewOperatorKeepsTheTimeOfTheLastResume() {
        ShuffleJobStatus status = Conditions.complete(status("Starting", 500), status("Queued", 100), 2L, null, null);

        assertThat(status.condition(JobCondition.SUSPENDED).map(JobCondition::lastTransitionTime))
                .contains(Instant.ofEpochSecond(100).toString());
    }

    private Optional<String> check(String spec, String reason, int second) {
        return timeouts.check(Jobs.job(spec).getSpec(), status(reason, 100), Instant.ofEpochSecond(second))
                .map(Timeouts.Expiry::message);
    }

    private static ShuffleJobStatus status(String reason, int resumed) {
        return status(reason, "words", resumed);
    }

    private static ShuffleJobStatus status(String reason, String message, int resumed) {
        return new KubernetesSerialization()
                .unmarshal("""
                startTime: '1970-01-01T00:00:00Z'
                conditions:
                  - {type: Running, status: 'False', reason: %s, message: %s}
                  - {type: Suspended, status: 'False', lastTransitionTime: '%s'}
                """.formatted(reason, message, Instant.ofEpochSecond(resumed)), ShuffleJobStatus.class);
    }
}
