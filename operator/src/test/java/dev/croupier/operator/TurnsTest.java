package dev.croupier.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.Hold;
import dev.croupier.operator.Turns.Standing;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final Optional<String> NO_PODS = Optional.of("exceeded quota: q, requested: pods=1");
    private static final Standing NEW = new Standing(false, false, false, Optional.empty());
    private static final Standing WORKING = new Standing(true, true, false, Optional.empty());
    private static final Standing STARVED = new Standing(true, true, true, NO_PODS);

    private final Turns turns = new Turns();

    @Test
    void noYoungerJobStartsWhileOneIsStarved() {
        ask(2, STARVED, 0);

        assertThat(ask(3, NEW, 0).orElseThrow().message()).contains("job-2", NO_PODS.get());
        assertThat(ask(1, NEW, 0)).isEmpty();
        assertThat(turns.ask(job("other", 3), NEW, Instant.EPOCH)).isEmpty();
    }

    @Test
    void theYoungestYieldsFirstAndTheOldestNever() {
        for (int job = 1; job <= 3; job++) {
            ask(job, STARVED, 100);
        }
        ask(4, WORKING, 100);

        assertThat(ask(3, STARVED, 159)).isEmpty();
        assertThat(ask(2, STARVED, 160)).isEmpty();
        assertThat(ask(3, STARVED, 160).orElseThrow().keepsVolumes()).isTrue();
        assertThat(ask(2, STARVED, 161)).isEmpty();
        assertThat(ask(2, STARVED, 170)).isPresent();
        assertThat(ask(1, STARVED, 9_999)).isEmpty();
        assertThat(ask(4, WORKING, 9_999)).isEmpty();
    }

    @Test
    void aJobThatHasDoneNothingYieldsSooner() {
        Standing onlyADriver = new Standing(true, false, true, NO_PODS);
        ask(1, STARVED, 100);

        assertThat(ask(2, onlyADriver, 100)).isEmpty();
        assertThat(ask(2, onlyADriver, 104)).isPresent();
    }

    @Test
    void jobsLeaveTheQueueOneByOneAndInOrder() {
        ask(1, STARVED, 100);
        ask(2, NEW, 100);
        ask(3, NEW, 100);
        turns.leave(job("team", 1));

        assertThat(ask(3, NEW, 101)).isPresent();
        assertThat(ask(2, NEW, 101)).isEmpty();
        assertThat(ask(3, NEW, 102)).isPresent();
        ask(2, new Standing(false, false, false, NO_PODS), 102);
        assertThat(ask(3, NEW, 120)).as("behind a driver that waits").isPresent();
        assertThat(ask(3, NEW, 162)).as("behind a driver that may fit nowhere").isEmpty();
    }

    @Test
    void queuedJobsGiveUpTheirClaimsIfThoseAreWhatIsShort() {
        ask(1, new Standing(true, false, true, Optional.of("exceeded quota: q, requested: requests.storage=10Gi")), 0);

        assertThat(ask(2, NEW, 0).orElseThrow().keepsVolumes()).isFalse();
    }

    private Optional<Hold.Queued> ask(int job, Standing standing, int second) {
        return turns.ask(job("team", job), standing, Instant.ofEpochSecond(second));
    }

    private static ObjectMeta job(String namespace, int number) {
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName("job-" + number)
                .withUid(namespace + number)
                .withCreationTimestamp(Instant.ofEpochSecond(number).toString())
                .build();
    }
}
