package dev.croupier.coordinator;

import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.TaskReport;
import io.grpc.stub.StreamObserver;

/** Serves executors. */
public final class ExecutorEndpoint extends ExecutorServiceGrpc.ExecutorServiceImplBase {
    private final Router router;

    public ExecutorEndpoint(Router router) {
        this.router = router;
    }

    @Override
    public void pullTask(PullTaskRequest request, StreamObserver<PullTaskReply> observer) {
        router.defer(observer, (job, reply) -> job.pull(request, reply));
    }

    @Override
    public void getCode(GetCodeRequest request, StreamObserver<Chunk> observer) {
        router.defer(observer, (job, reply) -> job.getCode(request, reply));
    }

    @Override
    public void getMapOutputs(ShuffleVersion request, StreamObserver<Chunk> observer) {
        router.defer(observer, (job, reply) -> job.getMapOutputs(request, reply));
    }

    @Override
    public void reportTask(TaskReport request, StreamObserver<Acknowledged> observer) {
        router.acknowledge(observer, job -> job.report(request));
    }

    @Override
    public void heartbeat(ExecutorHeartbeat request, StreamObserver<ExecutorHeartbeatReply> observer) {
        router.answer(observer, job -> job.heartbeat(request));
    }
}
