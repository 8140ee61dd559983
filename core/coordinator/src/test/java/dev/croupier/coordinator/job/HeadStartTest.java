package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.executors.ExecutorPolicy;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeadStartTest {
    private static final String PROGRAM = "{'program': {'className': 'A'}, 'executors': {'max': %d, 'reuse': true}}";

    @Test
    void theFirstExecutorIsThereBeforeTheFirstActionAndRunsThemAll() throws IOException {
        JobStory story = begun(PROGRAM.formatted(4));
        Wanted early = story.job.wanted();
        assertThat(early.executors()).hasSize(1);
        assertThat(early.volumes()).hasSize(1);

        for (String action : List.of("a", "b")) {
            story.submit(chain(action, 1, 1));
            story.work(2);
            assertThat(story.answer().hasResults()).isTrue();
        }

        assertThat(story.job.wanted()).isEqualTo(early);
    }

    @Test
    void stepsGetAVolumeOnlyIfOneOfThemShuffles() {
        String steps = "{'steps': [%s], 'executors': {'reuse': true}}";
        assertThat(begun(steps.formatted("{'show': 1}")).job.wanted().volumes()).isEmpty();
        assertThat(begun(steps.formatted("{'distinct': {}}")).job.wanted().volumes())
                .hasSize(1);
    }

    @Test
    void withoutReuseAnExecutorWaitsForItsStage() {
        assertThat(begun("{'executors': {'reuse': false}}").executors()).isEmpty();
    }

    @Test
    void aDriverThatCannotStartGetsTheRoom() {
        JobStory story = begun(PROGRAM.formatted(1));

        story.see(story.job.wanted().driverId(), new PodState.Blocked(WaitReason.QUOTA_EXCEEDED, "exceeded quota"));

        assertThat(story.executors()).isEmpty();
        assertThat(story.job.wanted().volumes()).isEmpty();
    }

    @Test
    void aProgramThatShufflesNothingNeedsNoStorage() throws IOException {
        JobStory story = begun(PROGRAM.formatted(1));
        story.see(story.executors().get(0).id(), new PodState.Blocked(WaitReason.VOLUME_NOT_READY, "no class"));

        story.submit(chain("a", 2));

        assertThat(story.job.wanted().volumes()).isEmpty();
        story.work(2);
        assertThat(story.answer().hasResults()).isTrue();
    }

    @Test
    void aProgramThatShufflesNothingWaitsForNoServer() throws IOException {
        JobStory story = begun(PROGRAM.formatted(2));
        story.see(
                story.job.wanted().volumes().get(0).serverId(), new PodState.Blocked(WaitReason.UNSCHEDULABLE, "full"));

        story.submit(chain("a", 2));

        assertThat(story.job.wanted().volumes()).isEmpty();
        story.work(2);
        assertThat(story.answer().hasResults()).isTrue();
    }

    @Test
    void aProgramThatShufflesNothingOpensNoMoreVolumes() {
        JobStory story = begun(PROGRAM.formatted(12));

        story.submit(chain("a", 12));

        assertThat(story.executors()).hasSize(12);
        assertThat(story.job.wanted().volumes()).hasSize(1);
    }

    @Test
    void executorsThatNoStageCanUseLeaveAfterAWhile() {
        JobStory story = begun(PROGRAM.formatted(3));
        story.submit(chain("a", 1, 3));
        story.work(3);
        JobStory.Run last = story.pull();

        story.pass(ExecutorPolicy.Shared.IDLE_LIMIT);
        assertThat(story.executors()).hasSize(3);
        story.pass(Duration.ofSeconds(1));
        assertThat(story.executors()).containsExactly(last.executor());

        story.succeed(last, "same");
        story.pass(ExecutorPolicy.Shared.IDLE_LIMIT);
        assertThat(story.executors()).hasSize(1);
        story.pass(Duration.ofSeconds(1));
        assertThat(story.executors()).isEmpty();
    }

    private static JobStory begun(String spec) {
        JobStory story = new JobStory(spec);
        story.job.driverPlaced();
        story.observe();
        return story;
    }
}
