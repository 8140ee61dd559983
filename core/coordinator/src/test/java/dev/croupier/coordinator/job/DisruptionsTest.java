package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.events.Totals;
import dev.croupier.coordinator.job.JobStory.Run;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.TaskReport;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DisruptionsTest {
    @Test
    void aDrainingExecutorFinishesItsTaskAndGetsNoOther() {
        JobStory story = new JobStory("{'executors': {'max': 1, 'cores': 2}}");
        story.submit(chain("a", 2));
        Run run = story.pull();

        story.beat(run.executor(), true);
        assertThat(story.poll(run.executor())).isEmpty();
        story.succeed(run, "");

        assertThat(story.work(1).get(0).executor()).isNotEqualTo(run.executor());
        assertThat(story.stages()).containsExactly("0 Succeeded 2/2 2");
    }

    @Test
    void anExecutorThatIsKilledWhileStoppingSpendsNoAttempt() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 1}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 1));
        String executor = story.pull().executor().id();

        story.see(executor, new PodState.Stopping("evicted"));
        story.see(executor, new Ended(Cause.EXITED, "exit status 137"));
        story.work(1);

        assertThat(story.answer().hasResults()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStragglerGetsATwinOnAnotherExecutorAndOnlyOneCounts(boolean reuse) {
        JobStory story = new JobStory("{'executors': {'max': 2, 'cores': 4, 'reuse': " + reuse + "}}");
        story.submit(chain("a", 1, 4));
        Run slow = story.pull();
        for (int task = 0; task < 3; task++) {
            story.succeed(story.poll(slow.executor()).orElseThrow(), "same");
        }
        story.pass(Duration.ofSeconds(9));
        assertThat(story.executors()).hasSize(1);

        story.pass(Duration.ofSeconds(4));
        assertThat(story.poll(slow.executor())).isEmpty();
        Run twin = story.work(1).get(0);
        story.succeed(slow, "different");
        story.beat();

        assertThat(twin.task().getPartition()).isEqualTo(slow.task().getPartition());
        assertThat(story.stages()).startsWith("0 Succeeded 4/4 5");
        assertThat(story.files)
                .extracting(file -> file.getLocation().getAttemptId())
                .contains(twin.task().getAttemptId())
                .doesNotContain(slow.task().getAttemptId());
    }

    @Test
    void aTwinThatFailsCostsNothingAndIsNotRepeated() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 2}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 4));
        Run slow = story.pull();
        story.work(3);
        story.pass(Duration.ofSeconds(13));

        story.report(story.pull(), TaskReport.newBuilder().setTaskFault("a bad node"));
        story.pass(Duration.ofSeconds(30));
        assertThat(story.executors()).containsExactly(slow.executor());
        story.succeed(slow, "");

        assertThat(story.answer().getResults().getAttemptIdsList())
                .startsWith(slow.task().getAttemptId());
    }

    @Test
    void readersOutwaitALostNodeAndOnlyItsMapsRunAgain() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 2}, 'shuffle': {'volumes': 2}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 1, 2));
        Run lost = story.pull();
        story.work(1);
        story.succeed(lost, "same");
        story.beat();
        story.silent.add(lost.executor().volumeId().orElseThrow());

        for (int second = 0; story.notices().isEmpty(); second += 5) {
            assertThat(second).isLessThanOrEqualTo(125);

            story.report(
                    story.pull(),
                    TaskReport.newBuilder()
                            .setFetchFailure(FetchFailure.newBuilder().setMessage("no answer")));
            story.pass(Duration.ofSeconds(5));
        }
        story.work(2);

        assertThat(story.notices()).containsExactly("VolumeLost");
        assertThat(story.stages()).startsWith("0 Succeeded 2/2 3");
        assertThat(story.answer().hasResults()).isTrue();
    }

    @Test
    void damageIsRepairedThroughAsManyStagesAsItTakes() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 1}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 1, 2, 2, 2));
        List<Run> maps = story.work(6);

        for (int map = 4; map >= 0; map -= 2) {
            story.failFetch(story.pull(), maps.get(map));
        }
        story.work(4);

        assertThat(story.stages())
                .containsExactly("0 Succeeded 2/2 3", "1 Succeeded 2/2 4", "2 Succeeded 2/2 4", "3 Succeeded 1/1 2");
    }

    @Test
    void aJobThatGetsOnMayLoseAnyNumberOfDriversAndServers() {
        JobStory story = new JobStory("{'executors': {'max': 1}}");
        for (int map = 0; map < 100; map++) {
            story.submit(chain("a", 1, 100));
            story.work(1);
            story.see(story.job.wanted().driverId(), new PodState.Stopping("deleted"));
            story.see(story.job.wanted().volumes().get(0).serverId(), new PodState.Stopping("deleted"));
        }

        assertThat(story.job.ended()).isFalse();
        assertThat(story.job.snapshot().totals()).isEqualTo(new Totals(100, 100, 0, 0, 100L << 30, 0, 200, 0));
    }

    @Test
    void anIterativeProgramKeepsItsExecutorAndSkipsWhatEarlierRoundsMade() {
        JobStory story = new JobStory("{'executors': {'max': 1, 'reuse': true}}");
        Set<Wanted.Executor> used = new HashSet<>();

        for (int round = 1; round <= 20; round++) {
            story.submit(chain(
                    "ranks", 1, IntStream.generate(() -> 1).limit(3L * round).toArray()));
            story.work(4).forEach(run -> used.add(run.executor()));
        }

        assertThat(used).hasSize(1);
        assertThat(story.job.status().summary().stages()).isEqualTo("99/99");
        assertThat(story.stages()).contains("94 Skipped 0/1 0");
    }
}
