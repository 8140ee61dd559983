package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.job.JobStory.Run;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.StageStatus;
import dev.croupier.proto.Action;
import dev.croupier.proto.TaskReport;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** With {@code executors.reuse} left out. Each map writes 1 GiB, so a few of them make the next stage long. */
class PodsForEachStageTest {
    private final JobStory story = new JobStory("{'executors': {'max': 2, 'reuse': null}, 'shuffle': {'volumes': 2}}");

    @Test
    void aLongStageGetsItsOwnPodsWhichStartWhileTheOneBeforeDrains() {
        story.submit(reading(chain("a", 4, 2)));
        Run quick = story.pull();
        Run slow = story.pull();
        story.pass(Duration.ofSeconds(20));

        story.succeed(quick, "same");
        story.pass(Duration.ofSeconds(2));

        assertThat(story.executors()).hasSize(2).contains(slow.executor()).doesNotContain(quick.executor());
        Wanted.Executor ahead = story.executors().get(1);
        story.succeed(slow, "same");
        story.pass(Duration.ofSeconds(2));
        assertThat(story.executors()).hasSize(2).contains(ahead).doesNotContain(slow.executor());
        wave(20);
        wave(20);
        assertThat(pods()).containsExactly(new StageStatus.Executors(2, 0), new StageStatus.Executors(2, 0));
    }

    @Test
    void aPodThatStartedAheadServesTheStageThatDrains() {
        story.submit(reading(chain("a", 4, 2)));
        Run quick = story.pull();
        Run failing = story.pull();
        story.pass(Duration.ofSeconds(20));
        story.succeed(quick, "same");
        story.pass(Duration.ofSeconds(2));
        Wanted.Executor ahead = story.executors().get(1);

        story.report(failing, TaskReport.newBuilder().setTaskFault("once"));

        assertThat(story.poll(ahead).orElseThrow().task().getStageId()).isZero();
    }

    @Test
    void aShortStageBorrowsThePodsThatAreThereWhichThenLeave() {
        story.submit(reading(chain("a", 4)));
        wave(20);
        wave(20);
        List<Wanted.Executor> first = story.executors();

        story.submit(chain("b", 2));
        wave(1);

        assertThat(story.executors()).isEqualTo(first);
        assertThat(pods()).containsExactly(new StageStatus.Executors(2, 0), new StageStatus.Executors(0, 2));
        story.pass(Duration.ofSeconds(7));
        assertThat(story.executors()).isEmpty();
    }

    @Test
    void aStageWhoseTasksProveSlowStopsBorrowing() {
        story.submit(reading(chain("a", 2)));
        wave(20);
        List<Wanted.Executor> first = story.executors();

        story.submit(chain("b", 6));
        assertThat(wave(10)).map(Run::executor).containsExactlyInAnyOrderElementsOf(first);

        assertThat(wave(10)).map(Run::executor).doesNotContainAnyElementsOf(first);
        assertThat(pods()).endsWith(new StageStatus.Executors(2, 2));
    }

    @Test
    void aStageThatReadsMuchIsLongFromItsStart() {
        story.submit(reading(chain("a", 2)));
        wave(20);
        List<Wanted.Executor> first = story.executors();
        Action.Builder large = chain("b", 2).toBuilder();
        large.getNodesBuilder(0).setStorageBytes(10L << 30);

        story.submit(large.build());

        assertThat(wave(1)).map(Run::executor).doesNotContainAnyElementsOf(first);
    }

    @Test
    void aTaskGoesToAnExecutorOfTheVolumeThatHasMostOfItsInput() {
        story.submit(reading(chain("a", 1, 2)));
        List<String> volumes =
                story.job.wanted().volumes().stream().map(Wanted.Volume::id).toList();
        wave(1);
        story.work(1);
        Action.Builder reduce = chain("a", 4, 2).toBuilder();
        List<String> preferred = List.of(volumes.get(0), volumes.get(0), volumes.get(1), volumes.get(1));
        reduce.getNodesBuilder(1).addAllPreferredVolumes(preferred);

        story.submit(reduce.build());

        for (int round = 0; round < 2; round++) {
            assertThat(wave(1))
                    .allSatisfy(run -> assertThat(run.executor().volumeId())
                            .contains(preferred.get(run.task().getPartition())));
        }
    }

    @Test
    void aTinyJobStartsNoSecondPodUnlessItsTasksProveSlow() {
        story.submit(chain("a", 1, 4));
        story.pull();
        assertThat(story.executors()).hasSize(1);
        assertThat(story.job.wanted().volumes()).hasSize(1);

        story.pass(Duration.ofSeconds(2));

        assertThat(story.executors()).hasSize(2);
    }

    /** Its first stage reads enough for two pods. */
    private static Action reading(Action action) {
        Action.Builder sized = action.toBuilder();
        sized.getNodesBuilder(0).setStorageBytes(1L << 30);
        return sized.build();
    }

    /** Two tasks run side by side for so long. */
    private List<Run> wave(int seconds) {
        story.observe();
        List<Run> runs = List.of(story.pull(), story.pull());
        story.pass(Duration.ofSeconds(seconds));
        runs.forEach(run -> story.succeed(run, "same"));
        return runs;
    }

    private List<StageStatus.Executors> pods() {
        return story.job.status().stages().stream().map(StageStatus::executors).toList();
    }
}
