package dev.croupier.coordinator.job;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.executors.Dispatcher;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.crd.JobCondition;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Task;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class WantedExecutorsTest extends CoordinatorFixture {
    private static final PodState NO_ROOM = new PodState.Blocked(WaitReason.UNSCHEDULABLE, "0/2 nodes are available");

    @Test
    void aStageGetsNoMoreExecutorsThanItHasTasksFor() throws Exception {
        FakeJob job = open("{'executors': {'max': 8, 'cores': 2}}");

        job.start(action(5));

        assertThat(job.awaitWanted(wanted -> !wanted.executors().isEmpty())).satisfies(wanted -> {
            assertThat(wanted.executors()).hasSize(3);
            assertThat(wanted.volumes()).isEmpty();
        });
    }

    @Test
    void independentStagesShareTheMaximumAndTheVolumes() throws Exception {
        FakeJob job = open("{'executors': {'max': 6}, 'shuffle': {'volumes': 2}}");

        job.start(action(1, 9, 9, 1));

        Map<String, Long> load = job.awaitExecutors(0, 0, 0, 1, 1, 2).stream()
                .collect(groupingBy(executor -> executor.volumeId().orElseThrow(), counting()));
        assertThat(load.values()).containsExactly(3L, 3L);
        assertThat(job.wanted().volumes()).extracting(Wanted.Volume::id).hasSameElementsAs(load.keySet());
    }

    @Test
    void aPendingPodDelaysNothing() throws Exception {
        FakeJob job = open("{'executors': {'max': 2}}");
        Future<ActionAnswer> answer = job.submit(action(3));
        List<Wanted.Executor> executors = job.awaitExecutors(0, 0);
        job.see(executors.get(0).id(), NO_ROOM);

        assertThat(job.drain(executors.get(1))).hasSize(3);

        assertThat(answer.get().hasResults()).isTrue();
        job.awaitExecutors();
    }

    @Test
    void whatBlocksAJobIsInItsCondition() throws Exception {
        FakeJob job = open("{'executors': {'max': 2}}");
        var refused = new PodState.Blocked(WaitReason.QUOTA_EXCEEDED, "exceeded quota: pods", PodState.Shortage.ROOM);
        job.see(job.wanted().driverId(), refused);
        awaitRunning(job, "QuotaExceeded", "exceeded quota: pods");
        assertThat(job.job.snapshot().obstacle()).contains(refused);

        job.start(action(1, 2));
        List<Wanted.Executor> executors = job.awaitExecutors(0, 0);
        job.see(executors.get(0).id(), NO_ROOM);
        awaitRunning(job, "Unschedulable", "0/2 nodes are available");

        Task map = job.pull(executors.get(1));
        awaitRunning(job, "Running", "an executor waits: 0/2 nodes are available");

        job.succeed(executors.get(1), map);
        job.drain(executors.get(1));
        job.pull(job.awaitExecutors(1).get(0));
        job.see(job.wanted().volumes().get(0).serverId(), new PodState.Blocked(WaitReason.POD_REJECTED, "denied"));
        awaitRunning(job, "PodRejected", "denied");
    }

    @Test
    void aSlowStartIsInTheConditionToo() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        Wanted.Executor mapper = job.awaitExecutors(0).get(0);
        awaitRunning(job, "Running", "");

        pass(RunningCondition.USUAL_START.plusSeconds(1));
        awaitRunning(job, "Starting", "executors are starting");

        job.drain(mapper);
        Wanted.Executor reducer = job.awaitExecutors(1).get(0);
        Task reducing = job.pull(reducer);
        pass(RunningCondition.USUAL_START.plusSeconds(1));
        awaitRunning(job, "Starting", "a shuffle server is starting");

        job.serve(job.wanted().volumes().get(0));
        job.driverBeat(job.wanted().driverId());
        awaitRunning(job, "Running", "no heartbeat from " + reducer.id());

        job.beat(reducer, reducing);
        awaitRunning(job, "Running", "");
    }

    @Test
    void anExecutorWithNoRoomBesideItsVolumeMovesToAnother() throws Exception {
        FakeJob job = open("{'executors': {'max': 2}, 'shuffle': {'volumes': 2}}");
        job.start(action(1, 1, 1));
        List<Wanted.Executor> executors = job.awaitExecutors(0, 1);
        Wanted.Executor stuck = executors.get(1);
        for (Wanted.Volume volume : job.wanted().volumes()) {
            if (stuck.volumeId().orElseThrow().equals(volume.id())) {
                job.see(volume.serverId(), NO_ROOM);
            } else {
                job.serve(volume);
            }
        }
        job.see(stuck.id(), NO_ROOM);
        job.drain(executors.get(0));

        pass(Dispatcher.MOVE_AFTER.plusSeconds(1));
        job.wanted().volumes().stream()
                .filter(volume -> !stuck.volumeId().orElseThrow().equals(volume.id()))
                .forEach(job::serve);

        assertThat(job.awaitReplacement(stuck).volumeId())
                .isEqualTo(executors.get(0).volumeId());
        job.awaitWanted(wanted -> wanted.volumes().size() == 1);
    }

    @Test
    void aDismissedPodCountsTowardsTheMaximumUntilItHasStopped() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        Wanted.Executor mapper = job.awaitExecutors(0).get(0);
        job.see(mapper.id(), new PodState.Running());
        job.work(mapper);

        assertThat(job.poll(mapper).getExit()).isTrue();
        job.awaitStatus(status -> status.summary().stages().equals("1/2"));
        assertThat(job.wanted().executors()).isEmpty();

        job.see(mapper.id(), new PodState.Ended(PodState.Cause.EXITED, "exit status 0"));
        job.awaitExecutors(1);
    }

    @Test
    void reuseHandsAnExecutorToTheNextStageAndTheNextAction() throws Exception {
        FakeJob job = open("{'executors': {'max': 2, 'reuse': true}}");
        Future<ActionAnswer> first = job.submit(action(1, 1, 1));
        List<Wanted.Executor> executors = job.awaitExecutors(0, 1);
        job.see(executors.get(1).id(), NO_ROOM);
        for (int task = 0; task < 3; task++) {
            job.work(executors.get(0));
        }
        assertThat(first.get().hasResults()).isTrue();

        Future<ActionAnswer> second = job.submit(action(1));
        job.work(executors.get(0));

        assertThat(second.get().hasResults()).isTrue();
        assertThat(job.wanted().executors()).isEqualTo(executors);
    }

    @Test
    void aReusedExecutorWithNoVolumeMakesWayForAMap() throws Exception {
        FakeJob job = open("{'executors': {'max': 1, 'reuse': true}}");
        job.start(action(1));
        Wanted.Executor sampler = job.awaitExecutors(0).get(0);
        job.work(sampler);

        job.start(action(1, 1));

        assertThat(job.drain(sampler)).isEmpty();
        assertThat(job.pull(job.awaitReplacement(sampler)).hasShuffle()).isTrue();
    }

    @Test
    void aChangeOfTheMaximumIsFollowedWithoutLosingWork() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(9));
        job.awaitExecutors(0);

        job.job.setMaxExecutors(3);
        Wanted.Executor busy = job.awaitExecutors(0, 0, 0).get(2);
        job.pull(busy);
        job.job.setMaxExecutors(1);

        assertThat(job.awaitExecutors(0)).containsExactly(busy);
    }

    private static void awaitRunning(FakeJob job, String reason, String message) {
        job.awaitStatus(status -> {
            JobCondition running = status.conditions().get(0);
            return running.reason().equals(reason)
                    && running.message().equals(message)
                    && running.holds() == reason.equals("Running")
                    && status.summary().state().equals(reason);
        });
    }
}
