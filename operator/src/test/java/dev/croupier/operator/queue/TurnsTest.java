package dev.croupier.operator.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.job.Hold;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Shortage;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.operator.queue.Turns.Activity;
import dev.croupier.operator.queue.Turns.Holdings;
import dev.croupier.operator.queue.Turns.Standing;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final Optional<Blocked> NO_PODS = lacking(Shortage.ROOM);
    private static final Holdings DRIVER = new Holdings(true, false, false);
    private static final Holdings ALL = new Holdings(true, true, true);
    private static final Holdings CLAIMS = new Holdings(false, false, true);
    private static final Standing NEW = new Standing(Holdings.NONE, false, Activity.WAITS, Optional.empty());
    private static final Standing YIELDED = new Standing(CLAIMS, true, Activity.WAITS, Optional.empty());
    private static final Standing MISPLACED = new Standing(DRIVER, false, Activity.WAITS, Optional.empty());
    private static final Standing WORKING = new Standing(ALL, true, Activity.MOVES, Optional.empty());
    private static final Standing STARVED = new Standing(ALL, true, Activity.WAITS_WITH_WORK, NO_PODS);

    private final Turns turns = new Turns();

    @Test
    void noYoungerJobStartsWhileOneIsStarved() {
        ask(2, STARVED, 0);

        assertThat(ask(3, NEW, 0).orElseThrow().message())
                .contains("job-2", NO_PODS.get().message());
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
        Standing onlyADriver = new Standing(DRIVER, false, Activity.WAITS_WITH_WORK, NO_PODS);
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
        ask(2, new Standing(Holdings.NONE, false, Activity.WAITS, NO_PODS), 102);
        assertThat(ask(3, NEW, 120)).as("behind a driver that waits").isPresent();
        assertThat(ask(3, NEW, 162)).as("behind a driver that may fit nowhere").isEmpty();
    }

    @Test
    void queuedJobsGiveUpTheirClaimsIfThoseAreWhatIsShort() {
        ask(1, new Standing(DRIVER, false, Activity.WAITS_WITH_WORK, lacking(Shortage.CLAIMS)), 0);

        assertThat(ask(2, NEW, 0).orElseThrow().keepsVolumes()).isFalse();
    }

    @Test
    void aJobThatLacksItsDriverIsStarvedIfItHoldsSomethingElse() {
        ask(1, new Standing(DRIVER, false, Activity.WAITS, NO_PODS), 100);
        assertThat(ask(2, NEW, 100)).isEmpty();

        ask(1, new Standing(new Holdings(false, true, false), true, Activity.WAITS, NO_PODS), 101);
        ask(2, STARVED, 101);
        assertThat(ask(2, STARVED, 161)).isPresent();

        ask(1, new Standing(CLAIMS, true, Activity.WAITS, NO_PODS), 162);
        assertThat(ask(2, YIELDED, 162).orElseThrow().message()).contains("job-1");
    }

    @Test
    void aJobThatStarvesByItselfIsPassedOverUntilItMoves() {
        ask(1, STARVED, 0);
        ask(2, WORKING, 0);
        ask(1, STARVED, 100);
        assertThat(ask(3, YIELDED, 100)).as("while another job may make room").isPresent();
        turns.leave(job("team", 2));

        ask(1, STARVED, 159);
        assertThat(ask(3, YIELDED, 159)).isPresent();
        ask(1, STARVED, 160);
        assertThat(ask(3, YIELDED, 160)).as("its claims are not what is short").isEmpty();

        ask(3, STARVED, 161);
        ask(1, STARVED, 230);
        assertThat(ask(3, STARVED, 230)).as("it does not yield again").isEmpty();
        ask(3, WORKING, 231);
        ask(1, STARVED, 9_000);
        assertThat(ask(4, NEW, 9_000)).isEmpty();

        ask(1, WORKING, 9_001);
        ask(1, STARVED, 9_002);
        assertThat(ask(5, NEW, 9_002)).isPresent();
    }

    @Test
    void twoJobsThatArePassedOverHoldNobodyBackAndLaterTakeTurnsAgain() {
        ask(1, STARVED, 100);
        ask(1, STARVED, 160);
        ask(2, STARVED, 160);
        assertThat(ask(3, NEW, 160)).isPresent();
        ask(2, STARVED, 220);
        assertThat(ask(3, NEW, 220)).isEmpty();

        assertThat(ask(2, STARVED, 519)).isEmpty();
        assertThat(ask(2, STARVED, 520)).isPresent();
    }

    @Test
    void anOlderJobThatIsStuckMakesNoRoom() {
        ask(1, MISPLACED, 100);
        ask(2, STARVED, 100);
        ask(2, STARVED, 160);

        assertThat(ask(3, NEW, 160)).isEmpty();
    }

    @Test
    void aYoungerJobYieldsWhateverItWaitsFor() {
        ask(1, STARVED, 100);
        ask(2, MISPLACED, 100);

        assertThat(ask(2, MISPLACED, 159)).isEmpty();
        assertThat(ask(2, MISPLACED, 160)).isPresent();

        ask(1, WORKING, 300);
        assertThat(ask(2, NEW, 300)).isEmpty();
        ask(1, STARVED, 301);
        assertThat(ask(2, MISPLACED, 302))
                .as("time in the queue does not count")
                .isEmpty();
    }

    private Optional<Hold.Queued> ask(int job, Standing standing, int second) {
        return turns.ask(job("team", job), standing, Instant.ofEpochSecond(second));
    }

    private static Optional<Blocked> lacking(Shortage shortage) {
        return Optional.of(new Blocked(WaitReason.QUOTA_EXCEEDED, "the cluster's words", shortage));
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
