package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.executors.Dispatcher;
import dev.croupier.coordinator.job.JobStory.Run;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.crd.ResourceJson;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.Action;
import dev.croupier.proto.Failure;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.TaskReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShortagesTest {
    private static final Ended KILLED = new Ended(Cause.OUT_OF_MEMORY, "OOMKilled");
    private static final Blocked NO_ROOM = new Blocked(WaitReason.UNSCHEDULABLE, "0/2 nodes are available");

    @Test
    void aTaskOutOfMemoryRunsAloneThenInLargerPodsAndOnlyThenFails() throws Exception {
        JobStory story = new JobStory(
                "{'executors': {'max': 1, 'cores': 2, 'memory': '1Gi', 'maxMemory': '3Gi'}, 'maxTaskAttempts': 1}");
        story.submit(chain("sort", 4));
        List<String> tries = new ArrayList<>();

        while (!story.answer().hasFailure()) {
            Run run = story.pull();
            tries.add((run.executor().memoryBytes() >> 30) + "Gi, "
                    + (story.poll(run.executor()).isPresent() ? "shared" : "alone"));
            assertThat(run.task().getAlone()).isEqualTo(tries.size() > 1);
            story.see(run.executor().id(), KILLED);
        }

        assertThat(tries).containsExactly("1Gi, shared", "1Gi, alone", "2Gi, alone", "3Gi, alone");
        assertThat(story.answer().getFailure().getReason()).isEqualTo(Failure.Reason.OUT_OF_MEMORY);
        assertThat(story.answer().getFailure().getMessage())
                .contains("stage 0 (sort0)", "OOMKilled", "executors.maxMemory (now 3Gi)");
    }

    @Test
    void aReusedExecutorMakesWayForALargerOne() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 1, 'reuse': true}}");
        story.submit(chain("a", 1));

        story.report(story.pull(), TaskReport.newBuilder().setOutOfMemory("no memory"));

        assertThat(story.work(1).get(0).executor().memoryBytes()).isEqualTo(4L << 30);
        assertThat(story.answer().hasResults()).isTrue();
        assertThat(story.notices()).containsExactly("MoreMemory");
    }

    @Test
    void whenALargerPodFitsNowhereTheStageSpendsItsAttemptsAtTheOldSize() throws Exception {
        JobStory story = new JobStory("{}");
        story.submit(chain("a", 1));
        story.see(story.pull().executor().id(), KILLED);
        story.see(story.executors().get(0).id(), NO_ROOM);

        story.pass(Dispatcher.LARGER_POD_LIMIT.minusSeconds(1));
        assertThat(story.state()).isEqualTo("Unschedulable");
        story.pass(Duration.ofSeconds(3));
        for (int attempt = 0; attempt < 4; attempt++) {
            Run run = story.pull();
            assertThat(run.executor().memoryBytes()).isEqualTo(2L << 30);
            story.see(run.executor().id(), KILLED);
        }

        assertThat(story.notices()).containsExactly("MoreMemory", "NoMoreMemory");
        assertThat(story.answer().getFailure().getReason()).isEqualTo(Failure.Reason.OUT_OF_MEMORY);
        assertThat(story.answer().getFailure().getMessage()).contains("stage 0", "no executor of 4Gi", "0/2 nodes");
    }

    @Test
    void aFullVolumeEvictsTheLeastRecentlyUsedShuffleThatNothingReads() {
        JobStory story = new JobStory("{'executors': {'max': 1, 'reuse': true}, 'shuffle': {'size': '4Gi'}}");
        for (String name : List.of("a", "b")) {
            story.submit(chain(name, 1, 1));
            story.work(2);
        }
        story.submit(chain("a", 1, 1));
        story.work(1);
        story.submit(chain("c", 1, 1, 1));
        story.work(1);

        overflow(story);
        assertThat(story.poll(story.executors().get(0))).isEmpty();
        story.pass(Duration.ofSeconds(2));
        story.work(2);

        assertThat(story.files).extracting(MapStatus::getShuffleId).containsExactly("a0", "c0", "c1");
        assertThat(story.job.status().summary().tasks()).isEqualTo("8/8");
        story.submit(chain("b", 1, 1));
        assertThat(story.stages()).contains("2 Running 0/1 1");
    }

    @Test
    void aVolumeThatFillsWithOutputIsFollowedByALargerOneTimeAfterTime() {
        JobStory story = new JobStory("{'executors': {'max': 1}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 1, 5));

        for (int round = 0; round < 4; round++) {
            story.work(1);
            overflow(story);
        }
        story.work(2);

        assertThat(story.stages()).containsExactly("0 Succeeded 5/5 9", "1 Succeeded 1/1 1");
        assertThat(story.job.wanted().volumes())
                .map(volume -> volume.bytes() >> 30)
                .containsExactlyInAnyOrder(4L, 16L, 32L, 64L, 128L);
    }

    @Test
    void volumesThatTakeNothingEndInDiskFull() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 2}, 'shuffle': {'size': '3Gi'}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 1, 3));
        story.work(1);

        for (int round = 0; round < 3; round++) {
            overflow(story);
        }
        story.observe();

        assertThat(story.answer().getFailure().getReason()).isEqualTo(Failure.Reason.DISK_FULL);
        assertThat(story.answer().getFailure().getMessage())
                .contains("stage 0 (a0)", "all 3 shuffle volumes", "shuffle.size (the largest has 3Gi)");
    }

    @Test
    void aDefaultJobHasTwoVolumesSizedFromItsInput() {
        JobStory story = new JobStory("{'shuffle': {'volumes': null}}");
        Action.Builder action = chain("a", 1, 8).toBuilder();
        action.getNodesBuilder(0).setStorageBytes(40L << 30);

        story.submit(action.build());

        assertThat(story.job.wanted().volumes())
                .map(volume -> volume.bytes() >> 30)
                .containsExactly(20L, 20L);
        assertThat(story.executors().stream().map(Wanted.Executor::volumeId).distinct())
                .hasSize(2);
    }

    @Test
    void anotherVolumeIsOpenedWhenNoPodFitsBesideAnyButOnlyOneAtATime() {
        JobStory story = new JobStory("{'executors': {'max': 4}}");
        story.submit(chain("a", 1, 1, 1));
        Run first = story.work(1).get(0);
        Set<Optional<String>> tried = new HashSet<>();

        for (int round = 0; round < 5; round++) {
            Wanted.Executor stuck = story.executors().get(0);
            tried.add(stuck.volumeId());
            story.see(stuck.id(), NO_ROOM);
            story.job.wanted().volumes().stream()
                    .filter(volume -> !first.executor().volumeId().equals(Optional.of(volume.id())))
                    .forEach(unplaced -> story.silent.add(unplaced.serverId()));
            while (story.executors().contains(stuck)) {
                story.pass(Duration.ofSeconds(1));
            }
        }

        assertThat(tried).hasSize(2);
        assertThat(story.job.snapshot().starvedSince()).contains(FakeJob.START);
        story.pull();
        assertThat(story.job.snapshot().starvedSince()).isEmpty();
    }

    @Test
    void aServerWithNoRoomDisplacesAReaderAtNoCostToItsTask() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 2}, 'maxTaskAttempts': 1}");
        story.submit(chain("a", 2, 1));
        story.work(1);
        story.pull();
        Run spared = story.pull();
        story.see(
                story.job.wanted().volumes().get(0).serverId(),
                new Blocked(WaitReason.QUOTA_EXCEEDED, "exceeded quota"));

        story.pass(Dispatcher.DISPLACE_AFTER.plusSeconds(2));
        assertThat(story.executors()).containsExactly(spared.executor());
        assertThat(story.state()).isEqualTo("QuotaExceeded");

        story.silent.clear();
        story.beat();
        story.work(1);
        story.succeed(spared, "");
        assertThat(story.answer().hasResults()).isTrue();
    }

    @Test
    void theActionsThatAreOpenAtOnceHaveALimitTogether() throws Exception {
        JobStory story = new JobStory("{}");
        ByteString code = ByteString.copyFrom(new byte[OpenActions.MAX_ACTION_BYTES * 3 / 4]);
        for (int action = 0; action < 3; action++) {
            Action.Builder large = chain("a", 1).toBuilder();
            large.getRunBuilder().setCode(code);
            story.submit(large.build());
            assertThat(story.answer().hasFailure()).isEqualTo(action == 2);
        }

        assertThat(story.answer().getFailure().getMessage()).contains("64 MiB");
    }

    @Test
    @Tag("slow")
    void statusStaysUnder64KiBAfterManyTasksManyPodsAndAHugeMessage() throws Exception {
        JobStory story = new JobStory("{'executors': {'max': 1, 'reuse': true}}");
        story.submit(chain("a", 1, IntStream.generate(() -> 500).limit(100).toArray()));
        for (int pod = 0; pod < 5_000; pod++) {
            story.see(story.work(10).get(0).executor().id(), new Ended(Cause.DISRUPTED, "evicted"));
        }

        story.job.fail(FailureReason.TASK_FAILED, "é".repeat(1 << 20));

        ShuffleJobStatus status = story.job.status();
        assertThat(status.summary().tasks()).isEqualTo("50000/50001");
        assertThat(story.job.snapshot().totals().podsLost()).isEqualTo(5_000);
        assertThat(status.finished()).isTrue();
        assertThat(ResourceJson.MAPPER.writeValueAsBytes(status).length).isLessThan(62 * 1024);
    }

    private static void overflow(JobStory story) {
        story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("No space left on device"));
    }
}
