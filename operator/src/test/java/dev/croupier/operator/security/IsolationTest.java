package dev.croupier.operator.security;

import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.ExecutorServiceGrpc.ExecutorServiceBlockingStub;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FetchReply;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.ResultChunk;
import dev.croupier.proto.ResultServiceGrpc;
import dev.croupier.proto.ShuffleDescriptor;
import dev.croupier.proto.ShuffleServiceGrpc;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.JobKey;
import dev.croupier.protocol.Transport;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two jobs on one coordinator, over TLS. Job B is held between its stages, with buckets on its server and a task out,
 * and job A is given all of B's ids and B's certificate. In the end B must still complete with the right answer.
 */
@Timeout(180)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IsolationTest {
    private final List<ManagedChannel> channels = new ArrayList<>();
    private Coordinator coordinator;
    private LoopbackJob a;
    private LoopbackJob b;
    private PullTaskRequest pull;
    private Task task;
    private FetchRequest fetch;
    private Address server;

    @BeforeAll
    void holdJobBBetweenItsStages(@TempDir Path folder) throws IOException {
        coordinator = Coordinator.startWithTls(Address.LOOPBACK);
        a = new LoopbackJob(coordinator, folder.resolve("a"), "unread\n");
        b = new LoopbackJob(coordinator, folder.resolve("b"), "ace\nking\nace\n");
        String executor = b
                .run(
                        stage -> stage == 0,
                        now -> now.wanted().executors().stream().anyMatch(each -> each.stageId() == 1))
                .wanted()
                .executors()
                .stream()
                .filter(each -> each.stageId() == 1)
                .findFirst()
                .orElseThrow()
                .id();
        pull = PullTaskRequest.newBuilder().setExecutorId(executor).build();
        Channel own = channel(coordinator.address(), b.identity);
        task = executor(own).pullTask(pull).getTask();
        List<ByteString> chunks = new ArrayList<>();
        executor(own).getMapOutputs(task.getInputs(0)).forEachRemaining(chunk -> chunks.add(chunk.getData()));
        MapOutputs outputs = MapOutputs.parseFrom(ByteString.copyFrom(chunks));
        fetch = FetchRequest.newBuilder()
                .setShuffle(ShuffleDescriptor.newBuilder()
                        .setId(task.getInputs(0).getShuffleId())
                        .setMaps(outputs.getLocationsCount())
                        .setBuckets(2))
                .setToBucket(2)
                .addAllOutputs(outputs.getLocationsList())
                .build();
        server = Address.parse(VolumeServiceGrpc.newBlockingStub(own)
                .resolveVolume(ResolveVolumeRequest.newBuilder()
                        .setVolumeId(outputs.getLocations(0).getVolumeId())
                        .build())
                .getAddress());
    }

    @AfterAll
    void jobBStillCompletes() throws InterruptedException {
        try {
            executor(channel(coordinator.address(), b.identity))
                    .reportTask(report().setDisrupted("handed back").build());
            ShuffleJobStatus status =
                    b.run(stage -> true, now -> now.status().finished()).status();

            assertThat(status.holding(JobCondition.COMPLETE)).as("%s", status).isPresent();
            assertThat(b.printed()).containsPattern("ace\\W+2").containsPattern("king\\W+1");
        } finally {
            channels.forEach(ManagedChannel::shutdownNow);
            a.close();
            b.close();
            coordinator.close();
        }
    }

    @Test
    void onlyJobBFetchesItsBuckets() throws IOException {
        assertThat(fetch(channel(server, b.identity)).getChunksList()).isNotEmpty();
        assertStrangersAreRefused(server, this::fetch);
        assertRefused(channel(server, a.identity), this::fetch, UNAVAILABLE);
    }

    @Test
    void onlyJobBTakesItsTasks() throws IOException {
        assertStrangersAreRefused(
                coordinator.address(), channel -> executor(channel).pullTask(pull));

        Channel asItself = channel(coordinator.address(), a.identity);
        GetCodeRequest code =
                GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build();
        assertThat(executor(asItself).pullTask(pull).hasTask()).isFalse();
        assertRefused(asItself, channel -> executor(channel).getCode(code).next(), NOT_FOUND);
        assertRefused(
                asItself,
                channel -> executor(channel).getMapOutputs(task.getInputs(0)).next(),
                NOT_FOUND);
    }

    @Test
    void onlyJobBReportsForItself() throws IOException {
        TaskReport fatal =
                report().setFatal(Failure.newBuilder().setMessage("forged")).build();
        assertStrangersAreRefused(
                coordinator.address(), channel -> executor(channel).reportTask(fatal));

        // This reaches job A, which knows no such attempt. Had it reached job B, that could not complete.
        executor(channel(coordinator.address(), a.identity)).reportTask(fatal);
        assertThat(b.snapshot().status().finished()).isFalse();
    }

    @Test
    void onlyJobBSendsItsDriverResults() throws IOException {
        Address driver = Address.parse(task.getResult().getDriverAddress());
        ResultChunk result = ResultChunk.newBuilder()
                .setActionId(task.getResult().getActionId())
                .setAttemptId(task.getAttemptId())
                .build();
        Consumer<Channel> put = channel -> ClientCalls.blockingUnaryCall(
                channel, ResultServiceGrpc.getPutResultMethod(), CallOptions.DEFAULT, result);

        put.accept(channel(driver, b.identity));
        assertStrangersAreRefused(driver, put);
        assertRefused(channel(driver, a.identity), put, UNAVAILABLE);
    }

    @Test
    void aPodSendsItsTokenToNoServerWithoutItsJobsKey() throws IOException {
        JobIdentity impostor =
                b.identity.withKey(JobCredentials.create(b.identity.uid()).key().orElseThrow());
        Server listening = Transport.serve(Address.LOOPBACK, impostor);
        try {
            Channel channel = channel(Address.LOOPBACK.withPort(listening.getPort()), b.identity);

            assertThatExceptionOfType(StatusRuntimeException.class)
                    .isThrownBy(() -> fetch(channel))
                    .withCauseInstanceOf(SSLHandshakeException.class);
        } finally {
            listening.shutdownNow();
        }
    }

    /** With job A's token, with none, and with the right one but no TLS. */
    private void assertStrangersAreRefused(Address address, Consumer<Channel> call) throws IOException {
        JobKey key = b.identity.key().orElseThrow();
        String uid = b.identity.uid();
        ManagedChannel tokenless = Grpc.newChannelBuilderForAddress(
                        address.host(),
                        address.port(),
                        NettySslContextChannelCredentials.create(GrpcSslContexts.forClient()
                                .trustManager(key.certificate())
                                .build()))
                .overrideAuthority(JobKey.serverName(uid))
                .build();
        channels.add(tokenless);

        assertRefused(channel(address, new JobIdentity(uid, a.identity.token()).withKey(key)), call, UNAUTHENTICATED);
        assertRefused(tokenless, call, UNAUTHENTICATED);
        assertRefused(channel(address, new JobIdentity(uid, b.identity.token())), call, UNAVAILABLE);
    }

    private static void assertRefused(Channel channel, Consumer<Channel> call, Status.Code code) {
        assertThatExceptionOfType(StatusRuntimeException.class)
                .isThrownBy(() -> call.accept(channel))
                .satisfies(refusal -> assertThat(refusal.getStatus().getCode()).isEqualTo(code));
    }

    private TaskReport.Builder report() {
        return TaskReport.newBuilder().setExecutorId(pull.getExecutorId()).setAttemptId(task.getAttemptId());
    }

    private FetchReply fetch(Channel channel) {
        return ShuffleServiceGrpc.newBlockingStub(channel).fetch(fetch).next();
    }

    private static ExecutorServiceBlockingStub executor(Channel channel) {
        return ExecutorServiceGrpc.newBlockingStub(channel);
    }

    private Channel channel(Address address, JobIdentity identity) {
        ManagedChannel channel = Transport.channel(address, identity);
        channels.add(channel);
        return channel;
    }
}
