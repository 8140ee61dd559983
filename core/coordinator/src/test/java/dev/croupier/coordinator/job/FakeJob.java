package dev.croupier.coordinator.job;

import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Action;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.Chunks;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/** An open job whose pods and launcher are played by the test, over real gRPC. */
final class FakeJob implements AutoCloseable {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    final JobIdentity identity = JobIdentity.withNewToken(UUID.randomUUID().toString());
    final Semaphore changes = new Semaphore(0);
    final Job job;
    final ManagedChannel channel;
    final DriverServiceGrpc.DriverServiceBlockingStub driver;
    final ExecutorServiceGrpc.ExecutorServiceBlockingStub executor;
    final VolumeServiceGrpc.VolumeServiceBlockingStub volume;
    private final Map<String, PodState> pods = new HashMap<>();

    /** @param spec JSON with single quotes */
    FakeJob(Coordinator coordinator, String spec) throws IOException {
        ShuffleJobSpec parsed = Specs.parse(spec);
        job = coordinator.open(new JobDefinition(identity, "wordcount", parsed, START), changes::release);
        channel = Transport.channel(coordinator.address(), identity);
        driver = DriverServiceGrpc.newBlockingStub(channel);
        executor = ExecutorServiceGrpc.newBlockingStub(channel);
        volume = VolumeServiceGrpc.newBlockingStub(channel);
    }

    Wanted wanted() {
        return job.snapshot().wanted();
    }

    Wanted awaitWanted(Predicate<Wanted> condition) {
        return awaitSnapshot(snapshot -> condition.test(snapshot.wanted())).wanted();
    }

    ShuffleJobStatus awaitStatus(Predicate<ShuffleJobStatus> condition) {
        return awaitSnapshot(snapshot -> condition.test(snapshot.status())).status();
    }

    JobCondition awaitFailure() {
        return awaitStatus(ShuffleJobStatus::finished).holding("Failed").orElseThrow();
    }

    /** Waits until the wanted executors are those of exactly these stages. */
    List<Wanted.Executor> awaitExecutors(Integer... stages) {
        return awaitWanted(wanted -> wanted.executors().stream()
                        .map(Wanted.Executor::stageId)
                        .sorted()
                        .toList()
                        .equals(List.of(stages)))
                .executors();
    }

    /** Waits for the one executor that takes this one's place. */
    Wanted.Executor awaitReplacement(Wanted.Executor old) {
        return awaitWanted(wanted ->
                        wanted.executors().size() == 1 && !wanted.executors().contains(old))
                .executors()
                .get(0);
    }

    void see(String id, PodState state) {
        pods.put(id, state);
        job.observe(pods);
    }

    /** The launcher no longer finds this pod. */
    void vanish(String id) {
        pods.remove(id);
        job.observe(pods);
    }

    boolean driverBeat(String driverId) {
        return driver.heartbeat(
                        DriverHeartbeat.newBuilder().setDriverId(driverId).build())
                .getExit();
    }

    ServerHeartbeatReply serve(Wanted.Volume served) {
        return volume.heartbeat(ServerHeartbeat.newBuilder()
                .setServerId(served.serverId())
                .setVolumeId(served.id())
                .setAddress(served.serverId() + ":1")
                .build());
    }

    ExecutorHeartbeatReply beat(Wanted.Executor pod, Task... running) {
        ExecutorHeartbeat.Builder heartbeat = ExecutorHeartbeat.newBuilder().setExecutorId(pod.id());
        for (Task task : running) {
            heartbeat.addAttemptIds(task.getAttemptId());
        }
        return executor.heartbeat(heartbeat.build());
    }

    /** Submits an action whose answer is of no interest. */
    void start(Action.Builder action) {
        CompletableFuture<ActionAnswer> unused = submit(action);
    }

    /** Cancelling the future cancels the call. */
    CompletableFuture<ActionAnswer> submit(Action.Builder action) {
        CompletableFuture<ByteString> answer = new CompletableFuture<>();
        StreamObserver<Chunk> call = DriverServiceGrpc.newStub(channel).submitAction(gatherInto(answer));
        SubmitActionRequest request = SubmitActionRequest.newBuilder()
                .setDriverId(wanted().driverId())
                .setDriverAddress("driver:1")
                .setAction(action)
                .build();
        Chunks.split(request.toByteString()).forEach(call::onNext);
        call.onCompleted();
        CompletableFuture<ActionAnswer> parsed = answer.thenApply(FakeJob::parseAnswer);
        CompletableFuture<ActionAnswer> unused = parsed.exceptionally(cancelled -> {
            call.onError(cancelled);
            return null;
        });
        return parsed;
    }

    PullTaskReply poll(Wanted.Executor pod) {
        return executor.pullTask(
                PullTaskRequest.newBuilder().setExecutorId(pod.id()).build());
    }

    Task pull(Wanted.Executor pod) {
        PullTaskReply reply = poll(pod);
        if (!reply.hasTask()) {
            throw new AssertionError("expected a task, not: " + reply);
        }
        return reply.getTask();
    }

    void report(Wanted.Executor pod, Task task, TaskReport.Builder ending) {
        executor.reportTask(
                ending.setExecutorId(pod.id()).setAttemptId(task.getAttemptId()).build());
    }

    void succeed(Wanted.Executor pod, Task task) {
        TaskReport.Builder report = TaskReport.newBuilder();
        report.getMetricsBuilder().setRecordsWritten(5);
        if (task.hasShuffle()) {
            report.setMapStatus(MapStatus.newBuilder()
                    .setShuffleId(task.getShuffle().getId())
                    .setLocation(location(pod, task))
                    .setBytes(1024)
                    .setRecords(5)
                    .setDigest(ByteString.copyFromUtf8("digest")));
        } else {
            report.setResultDelivered(Acknowledged.getDefaultInstance());
        }
        report(pod, task, report);
    }

    Task work(Wanted.Executor pod) {
        Task task = pull(pod);
        succeed(pod, task);
        return task;
    }

    /** Works until it is told to exit, and then is gone. */
    List<Task> drain(Wanted.Executor pod) {
        List<Task> tasks = new ArrayList<>();
        for (PullTaskReply reply = poll(pod); !reply.getExit(); reply = poll(pod)) {
            succeed(pod, reply.getTask());
            tasks.add(reply.getTask());
        }
        vanish(pod.id());
        return tasks;
    }

    static MapLocation location(Wanted.Executor pod, Task task) {
        return MapLocation.newBuilder()
                .setMapIndex(task.getPartition())
                .setAttemptId(task.getAttemptId())
                .setVolumeId(pod.volumeId().orElseThrow())
                .build();
    }

    @Override
    public void close() {
        job.close();
        channel.shutdownNow();
    }

    private Snapshot awaitSnapshot(Predicate<Snapshot> condition) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(30))
                .until(job::snapshot, condition);
    }

    private static ActionAnswer parseAnswer(ByteString bytes) {
        try {
            return ActionAnswer.parseFrom(bytes);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static StreamObserver<Chunk> gatherInto(CompletableFuture<ByteString> whole) {
        List<Chunk> chunks = new ArrayList<>();
        return new StreamObserver<>() {
            @Override
            public void onNext(Chunk chunk) {
                chunks.add(chunk);
            }

            @Override
            public void onError(Throwable error) {
                whole.completeExceptionally(error);
            }

            @Override
            public void onCompleted() {
                whole.complete(FakeJob.join(chunks.iterator()));
            }
        };
    }

    public static ByteString join(Iterator<Chunk> chunks) {
        List<ByteString> pieces = new ArrayList<>();
        chunks.forEachRemaining(chunk -> pieces.add(chunk.getData()));
        return ByteString.copyFrom(pieces);
    }
}
