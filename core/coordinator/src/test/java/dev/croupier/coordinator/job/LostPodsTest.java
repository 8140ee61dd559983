package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.pods.PodState.Cause.DISRUPTED;
import static dev.croupier.coordinator.pods.PodState.Cause.EXITED;
import static dev.croupier.coordinator.pods.PodState.Cause.OUT_OF_MEMORY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.coordinator.executors.ExecutorPool;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.Pod;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.StageStatus;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.VolumeServiceGrpc;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LostPodsTest extends CoordinatorFixture {
    @Test
    void evictionsAndDeletionsSpendNoAttempts() throws Exception {
        FakeJob job = open("{'executors': {'max': 1}, 'maxTaskAttempts': 1}");
        Future<ActionAnswer> answer = job.submit(action(1));
        Wanted.Executor executor = job.awaitExecutors(0).get(0);
        job.pull(executor);
        job.see(executor.id(), new Ended(DISRUPTED, "evicted"));

        executor = job.awaitReplacement(executor);
        job.see(executor.id(), new PodState.Running());
        job.pull(executor);
        job.vanish(executor.id());

        Task last = job.work(job.awaitReplacement(executor));
        assertThat(answer.get().getResults().getAttemptIdsList()).containsExactly(last.getAttemptId());
    }

    @Test
    void aTaskThatKillsItsPodEachTimeFailsNamingTheStageAndTheLimit() throws Exception {
        FakeJob job = open("{'executors': {'max': 1, 'memory': '512Mi', 'maxMemory': '512Mi'}, 'maxTaskAttempts': 2}");
        Future<ActionAnswer> answer = job.submit(action(1));
        Wanted.Executor first = job.awaitExecutors(0).get(0);
        job.pull(first);
        job.see(first.id(), new Ended(OUT_OF_MEMORY, "OOMKilled"));
        Wanted.Executor second = job.awaitReplacement(first);
        job.pull(second);
        job.see(second.id(), new Ended(OUT_OF_MEMORY, "OOMKilled"));

        Failure failure = answer.get().getFailure();

        assertThat(failure.getReason()).isEqualTo(Failure.Reason.OUT_OF_MEMORY);
        assertThat(failure.getMessage()).contains("write at step 2", "OOMKilled", "executors.memory (now 512Mi)");
    }

    @Test
    void executorsThatCannotStartFailTheJob() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        Future<ActionAnswer> answer = job.submit(action(1, 1));
        Ended crash = new Ended(EXITED, "exit status 1: Unrecognized VM option");
        Wanted.Executor executor = job.awaitExecutors(0).get(0);
        for (int crashes = 1; crashes < ExecutorPool.CRASH_LIMIT; crashes++) {
            job.see(executor.id(), crash);
            executor = job.awaitReplacement(executor);
        }

        job.see(executor.id(), crash);

        assertThat(job.awaitFailure().message()).contains("crashed 8 times", "Unrecognized VM option");
        assertThat(answer.get().getFailure().getReason()).isEqualTo(Failure.Reason.TASK_FAILED);
        assertThat(job.wanted()).isEqualTo(new Wanted(job.wanted().driverId(), List.of(), List.of(), false));
    }

    @Test
    void aSilentExecutorIsReplacedAndCanHarmNothingWhenItReturns() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        Wanted.Executor silent = job.awaitExecutors(0).get(0);
        Task stale = job.pull(silent);

        passWithDriver(job, Pod.SILENCE_LIMIT.plusSeconds(1));
        Wanted.Executor next = job.awaitReplacement(silent);
        job.succeed(silent, stale);

        assertThat(job.beat(silent).getExit()).isTrue();
        assertThat(job.pull(next).getPartition()).isEqualTo(stale.getPartition());
        assertThat(job.serve(job.wanted().volumes().get(0)).getDeleteList())
                .extracting(output -> output.getAttemptId())
                .containsOnly(stale.getAttemptId());
    }

    @Test
    void anAttemptThatHeartbeatsKeepLeavingOutIsLost() throws Exception {
        FakeJob job = open("{'executors': {'max': 1, 'cores': 2}}");
        job.start(action(2));
        Wanted.Executor executor = job.awaitExecutors(0).get(0);
        Task received = job.pull(executor);
        Task missed = job.pull(executor);
        job.beat(executor);
        assertThat(job.beat(executor, received, missed).getCancelAttemptIdsList())
                .isEmpty();

        pass(ExecutorPool.UNLISTED_LIMIT.plusSeconds(1));
        job.beat(executor, received);

        assertThat(job.pull(executor).getPartition()).isEqualTo(missed.getPartition());
        assertThat(job.beat(executor, received, missed).getCancelAttemptIdsList())
                .containsExactly(missed.getAttemptId());
    }

    @Test
    void aNewDriverFindsTheShufflesOfTheLastOne() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        String first = job.wanted().driverId();
        job.start(action(1, 2));
        job.drain(job.awaitExecutors(0).get(0));

        job.see(first, new Ended(EXITED, "exit status 137"));
        job.awaitWanted(wanted -> !wanted.driverId().equals(first));
        Future<ActionAnswer> answer = job.submit(action(1, 2));
        job.drain(job.awaitExecutors(3).get(0));

        assertThat(answer.get().hasResults()).isTrue();
        assertThat(job.awaitStatus(status -> status.summary().stages().equals("3/3"))
                        .stages())
                .extracting(StageStatus::state)
                .containsExactly("Succeeded", "Skipped", "Succeeded");
        assertThat(job.driverBeat(first)).isTrue();
        assertThatThrownBy(() -> job.driver.finishJob(
                        FinishJobRequest.newBuilder().setDriverId(first).build()))
                .hasMessageContaining("FAILED_PRECONDITION");
    }

    @Test
    void aDriverIsStartedABoundedNumberOfTimes() throws Exception {
        FakeJob job = open("{}");
        for (int crashes = 1; crashes < Drivers.CRASH_LIMIT; crashes++) {
            String id = job.wanted().driverId();
            job.see(id, new Ended(OUT_OF_MEMORY, "OOMKilled"));
            job.awaitWanted(wanted -> !wanted.driverId().equals(id));
        }
        String last = job.wanted().driverId();

        job.see(last, new Ended(OUT_OF_MEMORY, "OOMKilled"));

        JobCondition failed = job.awaitFailure();
        assertThat(failed.reason()).isEqualTo("OutOfMemory");
        assertThat(failed.message()).isEqualTo("the driver crashed 3 times: OOMKilled; raise driver.memory (now 1Gi)");
        assertThat(job.wanted().driverId()).isEqualTo(last);
    }

    @Test
    void aServerIsReplacedAndItsVolumeKept() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        job.drain(job.awaitExecutors(0).get(0));
        Wanted.Volume old = job.wanted().volumes().get(0);
        job.serve(old);

        job.see(old.serverId(), new Ended(DISRUPTED, "deleted"));
        Wanted.Volume fresh = job.awaitWanted(wanted -> !wanted.volumes().contains(old))
                .volumes()
                .get(0);
        Future<ResolveVolumeReply> resolved = resolve(job, old);
        assertThat(job.serve(old).getExit()).isTrue();
        job.serve(fresh);

        assertThat(resolved.get().getAddress()).isEqualTo(fresh.serverId() + ":1");
        assertThat(job.pull(job.awaitExecutors(1).get(0)).hasResult()).isTrue();
    }

    @Test
    void aVolumeThatStaysWithoutAServerIsRetiredAndItsMapsRunAgain() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        job.drain(job.awaitExecutors(0).get(0));
        Wanted.Volume old = job.wanted().volumes().get(0);
        job.serve(old);
        job.awaitExecutors(1);

        passWithDriver(job, VolumePool.RETIRE_AFTER.plusSeconds(1));

        assertThat(job.awaitExecutors(0).get(0).volumeId().orElseThrow()).isNotEqualTo(old.id());
        assertThat(resolve(job, old).get().getRetired()).isTrue();
    }

    @Test
    void aServerWaitsForQuotaAheadOfReadersButNotForEverForItsNode() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        Wanted.Executor mapper = job.awaitExecutors(0).get(0);
        Wanted.Volume volume = job.wanted().volumes().get(0);
        job.see(volume.serverId(), new PodState.Blocked(WaitReason.QUOTA_EXCEEDED, "exceeded quota"));
        job.drain(mapper);

        passWithDriver(job, VolumePool.RETIRE_AFTER.plusSeconds(1));
        job.awaitStatus(status -> status.summary().duration().equals("2m1s"));
        assertThat(job.wanted()).isEqualTo(new Wanted(job.wanted().driverId(), List.of(volume), List.of(), false));

        job.see(volume.serverId(), new PodState.Blocked(WaitReason.UNSCHEDULABLE, "its node is gone"));
        job.awaitStatus(status -> status.summary().state().equals("Unschedulable"));
        passWithDriver(job, VolumePool.RETIRE_AFTER.plusSeconds(1));
        assertThat(job.awaitExecutors(0).get(0).volumeId().orElseThrow()).isNotEqualTo(volume.id());
    }

    @Test
    void aDriverThatWaitsForAServerBetweenActionsSaysWhy() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 1));
        job.drain(job.awaitExecutors(0).get(0));
        job.drain(job.awaitExecutors(1).get(0));
        Wanted.Volume volume = job.wanted().volumes().get(0);
        job.see(volume.serverId(), new PodState.Blocked(WaitReason.QUOTA_EXCEEDED, "exceeded quota"));
        job.awaitStatus(status -> status.holding(JobCondition.RUNNING).isPresent());

        Future<ResolveVolumeReply> resolved = resolve(job, volume);
        job.awaitStatus(status -> status.summary().state().equals("QuotaExceeded"));

        job.serve(volume);
        assertThat(resolved.get().getAddress()).isEqualTo(volume.serverId() + ":1");
        job.awaitStatus(status -> status.holding(JobCondition.RUNNING).isPresent());
    }

    @Test
    void theCoordinatorsOwnPauseIsNotBlamedOnThePods() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 2));
        job.work(job.awaitExecutors(0).get(0));
        Wanted before = job.wanted();
        job.serve(before.volumes().get(0));

        pass(Duration.ofMinutes(30));
        job.awaitStatus(status -> status.summary().duration().equals("30m"));

        assertThat(job.driverBeat(before.driverId())).isFalse();
        assertThat(job.beat(before.executors().get(0)).getExit()).isFalse();
        assertThat(job.serve(before.volumes().get(0)).getExit()).isFalse();
    }

    private static Future<ResolveVolumeReply> resolve(FakeJob job, Wanted.Volume volume) {
        return VolumeServiceGrpc.newFutureStub(job.channel)
                .resolveVolume(ResolveVolumeRequest.newBuilder()
                        .setVolumeId(volume.id())
                        .build());
    }

    /** Time in which only the driver sends heartbeats. */
    private void passWithDriver(FakeJob job, Duration time) {
        for (int step = 0; step < 8; step++) {
            pass(time.dividedBy(8));
            assertThat(job.driverBeat(job.wanted().driverId())).isFalse();
        }
    }
}
