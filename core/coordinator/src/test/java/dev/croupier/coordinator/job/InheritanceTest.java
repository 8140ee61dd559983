package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.job.JobStory.Run;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.crd.StageStatus;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.JobDescription;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.Task;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InheritanceTest {
    private static final Optional<Hold> SUSPENDED = Optional.of(new Hold.Suspended());

    private final JobStory story = new JobStory("{'executors': {'max': 2}}");

    @Test
    void aDriverPlansForTheSameSlotsThoughTheMaximumHasChanged() throws Exception {
        story.spec = Specs.parse("{'executors': {'max': 7}}");
        story.restart(Optional.empty());
        story.restart(Optional.empty());

        Answer<Chunk> answer = new Answer<>();
        story.job.getJob(
                GetJobRequest.newBuilder()
                        .setDriverId(story.job.wanted().driverId())
                        .build(),
                answer.reply);

        JobDescription description = JobDescription.parseFrom(FakeJob.join(answer.messages.iterator()));
        assertThat(description.getTaskSlots()).isEqualTo(2 * story.spec.executorCores());
        assertThat(description.getFirstUid()).isEqualTo("first-uid");
    }

    @Test
    void finishedTasksAreAdoptedAndRunningOnesRunOn() throws Exception {
        story.submit(chain("a", 3, 2, 2));
        story.work(4);
        Run held = story.work(1).get(0);
        Run running = story.pull();
        List<StageStatus> before = story.job.status().stages();
        Wanted pods = story.job.wanted();

        restart();

        assertThat(story.job.wanted()).isEqualTo(pods);
        assertThat(story.job.status().stages().subList(0, 2)).isEqualTo(before.subList(0, 2));
        assertThat(story.beat(running.executor(), false).getCancelAttemptIdsList())
                .isEmpty();
        story.succeed(running, "");
        Run last = story.work(1).get(0);
        assertThat(story.answer().getResults().getAttemptIdsList()).containsExactly(id(held), id(running), id(last));
        assertThat(story.stages()).containsExactly("0 Succeeded 2/2 2", "1 Succeeded 2/2 2", "2 Succeeded 3/3 3");
        assertThat(story.job.status().summary().shuffled()).isEqualTo("4.0Gi");
    }

    @Test
    void tasksThatFinishAfterTheirVolumeOrDriverHasReportedCountToo() throws Exception {
        story.submit(chain("a", 1, 2));
        Run map = story.pull();
        Run other = story.pull();
        story.restart(Optional.empty());
        story.beat();
        story.succeed(map, "same");
        story.resubmit();
        story.succeed(other, "same");
        Run result = story.pull();
        story.restart(Optional.empty());
        story.resubmit();
        story.succeed(result, "");
        story.beat();

        assertThat(story.answer().getResults().getAttemptIdsList()).containsExactly(id(result));
        assertThat(story.stages()).containsExactly("0 Succeeded 2/2 2", "1 Succeeded 1/1 1");
    }

    @Test
    void whatWasMadeFromAnotherVersionIsNotAdopted() {
        story.submit(chain("a", 2, 1, 1));
        story.work(3);
        story.files.remove(0);
        restart();

        story.succeed(story.pull(), "different");
        story.beat();

        assertThat(story.files).extracting(MapStatus::getShuffleId).containsExactly("a0");
        story.work(1);
        assertThat(story.stages()).containsExactly("0 Succeeded 1/1 2", "1 Succeeded 1/1 2", "2 Running 0/2 1");
    }

    @Test
    void whatWasMadeFromALostOutputIsAdoptedOnceThatComesOutTheSame() {
        story.submit(chain("a", 2, 1, 1));
        story.work(3);
        story.files.remove(0);
        restart();

        story.work(1);

        assertThat(story.stages()).containsExactly("0 Succeeded 1/1 2", "1 Succeeded 1/1 1", "2 Running 1/2 1");
    }

    @Test
    void aSilentServerIsAwaitedForThirtySecondsAndStillHeardAfterwards() {
        story.submit(chain("a", 1, 2));
        story.work(2);
        String server = story.job.wanted().volumes().get(0).serverId();
        story.silent.add(server);
        restart();
        story.see(server, new PodState.Running());

        story.pass(Recovery.LIMIT.minusSeconds(1));
        assertThat(story.job.status().conditions().get(0).message()).contains("waiting to hear from " + server);
        assertThat(story.executors()).extracting(Wanted.Executor::stageId).doesNotContain(0);
        story.pass(Duration.ofSeconds(2));
        assertThat(story.executors()).extracting(Wanted.Executor::stageId).contains(0);

        story.silent.clear();
        story.beat();
        assertThat(story.stages()).containsExactly("0 Succeeded 2/2 2", "1 Running 0/1 0");
    }

    @Test
    void codeIsUnavailableAndNotMissingUntilTheDriverHasReported() {
        story.submit(chain("a", 1));
        Task task = story.pull().task();
        story.restart(Optional.empty());
        Answer<Chunk> code = new Answer<>();

        story.job.getCode(
                GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build(), code.reply);

        assertThat(code.refusal).isEqualTo(Status.Code.UNAVAILABLE);
    }

    @Test
    void theStagesOfEarlierActionsKeepTheirIds() {
        story.submit(chain("a", 1, 1));
        story.work(2);
        story.submit(chain("b", 1, 1));
        story.work(1);
        restart();
        story.work(1);

        story.submit(chain("a", 1, 1));

        assertThat(story.stages())
                .containsExactly(
                        "0 Succeeded 1/1 1",
                        "1 Succeeded 1/1 1",
                        "2 Succeeded 1/1 1",
                        "3 Succeeded 1/1 1",
                        "4 Running 0/1 0");
    }

    @Test
    void anActionWhoseCallBrokeKeepsItsResults() {
        story.submit(chain("a", 2, 1));
        story.work(2);

        story.resubmit();

        assertThat(story.stages()).containsExactly("0 Succeeded 1/1 1", "1 Running 1/2 1");
    }

    @Test
    void aSuspendedJobHasNoPodsAndKeepsItsFinishedMaps() {
        story.submit(chain("a", 1, 3));
        story.work(2);
        Wanted before = story.job.wanted();
        story.see(before.driverId(), new PodState.Running());

        story.job.hold(SUSPENDED);
        story.job.advance();
        assertThat(story.state()).isEqualTo("Suspended");
        assertThat(story.job.status().holding("Suspended")).isEmpty();
        story.pass(VolumePool.RETIRE_AFTER.multipliedBy(2));
        assertThat(story.job.status().holding("Suspended")).isPresent();
        assertThat(story.job.wanted().held()).isTrue();
        assertThat(story.executors()).isEmpty();

        story.job.hold(Optional.empty());
        story.submit(chain("a", 1, 3));
        story.work(2);
        assertThat(story.job.wanted().driverId()).isNotEqualTo(before.driverId());
        assertThat(story.job.status().holding("Suspended")).isEmpty();
        assertThat(story.stages()).containsExactly("0 Succeeded 3/3 3", "2 Succeeded 1/1 1");
    }

    @Test
    void aJobInheritedWhileSuspendedWaitsForItsServerToStart() {
        story.submit(chain("a", 1, 2));
        story.work(2);
        story.job.hold(SUSPENDED);
        story.observe();
        story.restart(SUSPENDED);
        assertThat(story.job.status().holding("Suspended")).isPresent();
        story.pass(Recovery.LIMIT.multipliedBy(2));

        story.job.hold(Optional.empty());
        story.silent.add(story.job.wanted().volumes().get(0).serverId());
        story.submit(chain("a", 1, 2));
        story.pass(Recovery.LIMIT.multipliedBy(2));
        assertThat(story.executors()).isEmpty();
        story.silent.clear();
        story.beat();

        assertThat(story.stages()).containsExactly("0 Succeeded 2/2 2", "2 Running 0/1 0");
    }

    @Test
    void aQueuedJobMayHaveToGiveUpItsVolumes() {
        story.submit(chain("a", 1, 1));
        story.work(1);

        story.job.hold(Optional.of(new Hold.Queued("an older job waits", true)));
        story.observe();
        assertThat(story.state()).isEqualTo("Queued");
        assertThat(story.job.wanted().volumes()).hasSize(1);
        story.job.hold(Optional.of(new Hold.Queued("an older job waits", false)));
        story.observe();
        assertThat(story.job.wanted().volumes()).isEmpty();

        story.job.hold(Optional.empty());
        story.submit(chain("a", 1, 1));
        assertThat(story.pull().task().hasShuffle()).isTrue();
    }

    @Test
    void answersShowWhenAShuffleFarUpstreamHasChangedAndOnlyThen() throws Exception {
        story.submit(chain("a", 1, 1, 1));
        story.work(3);
        Map<String, String> first = sources();
        story.restart(Optional.empty());
        story.beat();
        story.submit(chain("a", 1, 1, 1));
        story.work(1);
        assertThat(sources()).containsOnlyKeys("a0", "a1").isEqualTo(first);

        story.job.volumeLost(story.job.wanted().volumes().get(0).id());
        story.submit(chain("a", 1, 1, 1));
        story.succeed(story.pull(), "different");
        story.work(2);

        assertThat(sources().values()).hasSize(2).doesNotContainAnyElementsOf(first.values());
    }

    @Test
    void aProgramStartsOverABoundedNumberOfTimes() {
        for (int time = 0; time < Drivers.START_OVER_LIMIT; time++) {
            assertThat(story.job.ended()).isFalse();
            FinishJobRequest request = FinishJobRequest.newBuilder()
                    .setDriverId(story.job.wanted().driverId())
                    .setStartOver("a shuffle has changed")
                    .build();
            story.job.finish(request, new Answer<Acknowledged>().reply);
            story.job.advance();
        }

        assertThat(story.notices()).hasSize(Drivers.START_OVER_LIMIT - 1).containsOnly("DriverReplaced");
        assertThat(story.job.status().holding("Failed").orElseThrow().message())
                .isEqualTo("the program had to start over 10 times: a shuffle has changed");
    }

    @Test
    void aCompleteJobDoesNotListTheResultsOfItsFormerDrivers() {
        story.submit(chain("a", 1, 1));
        story.work(1);
        story.see(story.job.wanted().driverId(), new PodState.Stopping("evicted"));
        assertThat(story.stages()).contains("1 Cancelled 0/1 0");

        story.job.finish(
                FinishJobRequest.newBuilder()
                        .setDriverId(story.job.wanted().driverId())
                        .build(),
                new Answer<Acknowledged>().reply);

        assertThat(story.stages()).containsExactly("0 Succeeded 1/1 1");
    }

    private void restart() {
        story.restart(Optional.empty());
        story.resubmit();
        story.beat();
    }

    private static String id(Run run) {
        return run.task().getAttemptId();
    }

    private Map<String, String> sources() throws Exception {
        return story.answer().getResults().getSourcesList().stream()
                .collect(toMap(ShuffleVersion::getShuffleId, ShuffleVersion::getVersion));
    }
}
