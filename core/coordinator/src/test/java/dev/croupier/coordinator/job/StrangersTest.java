package dev.croupier.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class StrangersTest extends CoordinatorFixture {
    @Test
    void aCallNeedsItsJobsOwnToken() throws Exception {
        FakeJob job = open("{}");
        FakeJob other = open("{}");
        Address address = coordinator.address();

        assertRefused(
                Transport.channel(address, new JobIdentity(job.identity.uid(), other.identity.token())),
                "UNAUTHENTICATED");
        assertRefused(Transport.channel(address, new JobIdentity(job.identity.uid(), "")), "UNAUTHENTICATED");
        assertRefused(Transport.channel(address, new JobIdentity("unknown", job.identity.token())), "UNAUTHENTICATED");
        assertRefused(
                ManagedChannelBuilder.forAddress(address.host(), address.port())
                        .usePlaintext()
                        .build(),
                "UNAUTHENTICATED");
    }

    @Test
    void aPodOfAnotherBuildIsRefused() throws Exception {
        FakeJob job = open("{}");
        job.driverBeat(job.wanted().driverId());

        assertRefused(Transport.channel(coordinator.address(), job.identity, "newer"), "this pod on newer");
    }

    @Test
    void aClosedJobsPodsAreRefused() throws Exception {
        FakeJob job = open("{}");
        assertThat(coordinator.find(job.identity.uid())).contains(job.job);

        job.job.close();

        assertThat(coordinator.find(job.identity.uid())).isEmpty();
        assertRefused(job.channel, "UNAUTHENTICATED");
    }

    @Test
    void oneJobCannotTouchAnothersTasks() throws Exception {
        FakeJob job = open(ONE_EXECUTOR);
        FakeJob other = open(ONE_EXECUTOR);
        Future<ActionAnswer> answer = job.submit(action(2));
        Wanted.Executor executor = job.awaitExecutors(0).get(0);
        Task task = job.pull(executor);
        GetCodeRequest code =
                GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build();

        assertThat(other.poll(executor).getExit()).isTrue();
        assertThatThrownBy(() -> other.executor.getCode(code).next()).hasMessageContaining("NOT_FOUND");
        other.report(executor, task, TaskReport.newBuilder().setTaskFault("not mine"));

        job.succeed(executor, task);
        job.work(executor);
        assertThat(answer.get().getResults().getAttemptIds(0)).isEqualTo(task.getAttemptId());
    }

    @Test
    void aBrokenInvariantFailsOnlyItsOwnJob() throws Exception {
        FakeJob broken = open(ONE_EXECUTOR);
        FakeJob sound = open(ONE_EXECUTOR);
        Future<ActionAnswer> brokenAnswer = broken.submit(action(1, 1));
        Future<ActionAnswer> soundAnswer = sound.submit(action(1));
        Wanted.Executor mapper = broken.awaitExecutors(0).get(0);
        Task map = broken.pull(mapper);
        TaskReport.Builder notAMapStatus = TaskReport.newBuilder().setResultDelivered(Acknowledged.newBuilder());

        assertThatThrownBy(() -> broken.report(mapper, map, notAMapStatus)).hasMessageContaining("INTERNAL");

        assertThat(broken.awaitFailure().message()).contains("internal error", "the wrong kind of output");
        assertThat(brokenAnswer.get().hasFailure()).isTrue();
        sound.drain(sound.awaitExecutors(0).get(0));
        assertThat(soundAnswer.get().hasResults()).isTrue();
    }

    private static void assertRefused(ManagedChannel channel, String why) {
        try {
            assertThatThrownBy(() ->
                            ExecutorServiceGrpc.newBlockingStub(channel).pullTask(PullTaskRequest.getDefaultInstance()))
                    .hasMessageContaining(why);
        } finally {
            channel.shutdownNow();
        }
    }
}
