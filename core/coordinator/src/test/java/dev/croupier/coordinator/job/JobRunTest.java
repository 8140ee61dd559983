package dev.croupier.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import dev.croupier.proto.Action;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.JobDescription;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.PublishedOutput;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class JobRunTest extends CoordinatorFixture {
    @Test
    void aWordCountRunsFromItsFirstCallToItsLast() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        String driverId = job.wanted().driverId();
        Future<ActionAnswer> answer = job.submit(action(3, 4));

        Wanted.Executor mapper = job.awaitExecutors(0).get(0);
        Wanted.Volume volume = job.wanted().volumes().get(0);
        job.serve(volume);
        List<Task> maps = job.drain(mapper);

        Wanted.Executor reducer = job.awaitExecutors(1).get(0);
        Task first = job.pull(reducer);
        assertThat(reducer.volumeId()).isEmpty();
        assertThat(first.getResult().getDriverAddress()).isEqualTo("driver:1");
        assertThat(code(job, first).toStringUtf8()).isEqualTo("reduce");
        assertThat(MapOutputs.parseFrom(FakeJob.join(job.executor.getMapOutputs(first.getInputs(0))))
                        .getLocationsList())
                .isEqualTo(
                        maps.stream().map(map -> FakeJob.location(mapper, map)).toList());
        assertThat(job.volume
                        .resolveVolume(ResolveVolumeRequest.newBuilder()
                                .setVolumeId(volume.id())
                                .build())
                        .getAddress())
                .isEqualTo(volume.serverId() + ":1");
        job.succeed(reducer, first);
        List<Task> rest = job.drain(reducer);
        assertThat(answer.get().getResults().getAttemptIdsList())
                .containsExactly(
                        first.getAttemptId(),
                        rest.get(0).getAttemptId(),
                        rest.get(1).getAttemptId());

        job.driver.finishJob(FinishJobRequest.newBuilder()
                .setDriverId(driverId)
                .addOutputs(PublishedOutput.newBuilder()
                        .setPath("data/counts")
                        .setRows(15)
                        .setFiles(3)
                        .setBytes(99))
                .build());

        ShuffleJobStatus status = job.awaitStatus(ShuffleJobStatus::finished);
        assertThat(status.summary()).isEqualTo(new JobSummary("Complete", "2/2", "7/7", "4.0Ki", "0s"));
        assertThat(status.outputs()).containsExactly(new OutputStatus("data/counts", 15, 3, 99, null));
        assertThat(status.stages())
                .extracting(StageStatus::name, StageStatus::state, StageStatus::parents, StageStatus::recordsIn)
                .containsExactly(
                        tuple("read at step 1", "Succeeded", List.of(), 0L),
                        tuple("write at step 2", "Succeeded", List.of(0), 20L));
        assertThat(job.wanted()).isEqualTo(new Wanted(driverId, List.of(), List.of(), false));
        assertThat(job.serve(volume).getExit()).isTrue();
        job.changes.acquire();
    }

    @Test
    void theDriverGetsOnlyTheProgramsPartOfTheSpec() throws Exception {
        FakeJob job = open("{'steps': [{'show': 5}], 'image': 'x', 'executors': {'max': 3, 'cores': 2}}");
        GetJobRequest request =
                GetJobRequest.newBuilder().setDriverId(job.wanted().driverId()).build();

        JobDescription description = JobDescription.parseFrom(FakeJob.join(job.driver.getJob(request)));

        assertThat(description.getProgramJson())
                .isEqualTo("{\"steps\":[{\"show\":5}],\"parameters\":{},\"volumes\":[]}");
        assertThat(description.getTaskSlots()).isEqualTo(6);
        assertThat(description.getStartTimeMillis()).isEqualTo(FakeJob.START.toEpochMilli());
    }

    @Test
    void aJobThatFailsInItsDriverNeverWantsAnExecutorOrAVolume() throws Exception {
        FakeJob job = open("{}");
        Wanted onlyDriver = new Wanted(job.wanted().driverId(), List.of(), List.of(), false);
        Action.Builder first = action(1);
        first.getRunBuilder().setMayRunInDriver(true);
        assertThat(job.submit(first).get().hasRunInDriver()).isTrue();
        job.awaitStatus(status -> status.holding("Running").isPresent());
        assertThat(job.wanted()).isEqualTo(onlyDriver);

        FinishJobRequest.Builder finish = FinishJobRequest.newBuilder().setDriverId(onlyDriver.driverId());
        job.driver.finishJob(finish.clone()
                .setFailure(Failure.newBuilder()
                        .setReason(Failure.Reason.INPUT_NOT_FOUND)
                        .setMessage("step 1: no such file"))
                .build());
        job.driver.finishJob(finish.build());

        assertThat(job.awaitFailure().reason()).isEqualTo("InputNotFound");
        assertThat(job.awaitFailure().message()).isEqualTo("step 1: no such file");
        assertThat(job.submit(action(1, 1)).get().getFailure().getReason()).isEqualTo(Failure.Reason.INPUT_NOT_FOUND);
        assertThat(job.wanted()).isEqualTo(onlyDriver);
    }

    @Test
    void codeFarLargerThanAMessageArrivesWhole() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        byte[] code = new byte[20 << 20];
        new Random(1).nextBytes(code);
        Action.Builder action = action(1);
        action.getRunBuilder().setCode(ByteString.copyFrom(code));
        Future<ActionAnswer> answer = job.submit(action);

        Task task = job.pull(job.awaitExecutors(0).get(0));

        assertThat(code(job, task)).matches(ByteString.copyFrom(code)::equals);
        assertThat(answer).isNotDone();
    }

    @Test
    void anActionOverTheLimitIsRefused() throws Exception {
        Action.Builder action = action(1);
        action.getRunBuilder().setCode(ByteString.copyFrom(new byte[OpenActions.MAX_ACTION_BYTES]));

        Failure failure = open("{}").submit(action).get().getFailure();

        assertThat(failure.getReason()).isEqualTo(Failure.Reason.INVALID_JOB);
        assertThat(failure.getMessage()).contains("32 MiB");
    }

    @Test
    void aFailureReachesTheDriverOnceTheOtherAttemptsHaveStopped() throws Exception {
        FakeJob job = open("{'executors': {'max': 1, 'cores': 2, 'reuse': true}}");
        Future<ActionAnswer> answer = job.submit(action(2));
        Wanted.Executor executor = job.awaitExecutors(0).get(0);
        Task bad = job.pull(executor);
        Task other = job.pull(executor);
        Failure failure = Failure.newBuilder()
                .setReason(Failure.Reason.BAD_DATA)
                .setMessage("line 7")
                .build();

        job.report(executor, bad, TaskReport.newBuilder().setFatal(failure));
        job.awaitStatus(status -> status.stages().get(0).state().equals("Failed"));
        assertThat(job.beat(executor, other).getCancelAttemptIdsList()).containsExactly(other.getAttemptId());
        assertThat(answer).isNotDone();
        job.report(executor, other, TaskReport.newBuilder().setDisrupted("cancelled"));

        assertThat(answer.get().getFailure()).isEqualTo(failure);
    }

    @Test
    void cancellingACallCancelsOnlyItsAction() throws Exception {
        FakeJob job = open("{}");
        Future<ActionAnswer> cancelled = job.submit(action(1));
        job.awaitExecutors(0);
        Future<ActionAnswer> kept = job.submit(action(1));
        job.awaitExecutors(0, 1);

        cancelled.cancel(true);

        job.drain(job.awaitExecutors(1).get(0));
        assertThat(kept.get().getResults().getAttemptIdsCount()).isEqualTo(1);
    }

    private static ByteString code(FakeJob job, Task task) {
        return FakeJob.join(job.executor.getCode(
                GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build()));
    }
}
