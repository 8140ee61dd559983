package dev.croupier.coordinator;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.OpenActions;
import dev.croupier.coordinator.rpc.Messages;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverHeartbeatReply;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.EnterCommitReply;
import dev.croupier.proto.EnterCommitRequest;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.LeaveCommitRequest;
import dev.croupier.proto.PinTableReply;
import dev.croupier.proto.PinTableRequest;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.TaskReport;
import dev.croupier.proto.VolumeServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Optional;

/** The calls of drivers, executors and shuffle servers, each on its way to its job. */
public record Endpoints(Router router)
        implements DriverServiceGrpc.AsyncService, ExecutorServiceGrpc.AsyncService, VolumeServiceGrpc.AsyncService {
    @Override
    public void getJob(GetJobRequest request, StreamObserver<Chunk> observer) {
        router.defer(observer, (job, reply) -> job.getJob(request, reply));
    }

    @Override
    public StreamObserver<Chunk> submitAction(StreamObserver<Chunk> observer) {
        Reply<Chunk> reply = new Reply<>(observer);
        return new Upload(router.admit(reply), reply);
    }

    @Override
    public void heartbeat(DriverHeartbeat request, StreamObserver<DriverHeartbeatReply> observer) {
        router.answer(observer, job -> job.heartbeat(request));
    }

    @Override
    public void pinTable(PinTableRequest request, StreamObserver<PinTableReply> observer) {
        router.defer(observer, (job, reply) -> job.pinTable(request, reply));
    }

    @Override
    public void enterCommit(EnterCommitRequest request, StreamObserver<EnterCommitReply> observer) {
        router.defer(observer, (job, reply) -> job.enterCommit(request, reply));
    }

    @Override
    public void leaveCommit(LeaveCommitRequest request, StreamObserver<Acknowledged> observer) {
        router.defer(observer, (job, reply) -> job.leaveCommit(request, reply));
    }

    @Override
    public void finishJob(FinishJobRequest request, StreamObserver<Acknowledged> observer) {
        router.defer(observer, (job, reply) -> job.finish(request, reply));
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

    @Override
    public void heartbeat(ServerHeartbeat request, StreamObserver<ServerHeartbeatReply> observer) {
        if (router.callersJob().isPresent()) {
            router.answer(observer, job -> job.heartbeat(request));
        } else {
            // The caller's token is good, so its job has just been closed.
            new Reply<>(observer)
                    .send(ServerHeartbeatReply.newBuilder()
                            .setExit(true)
                            .setEmptyVolume(true)
                            .build());
        }
    }

    @Override
    public void reportInventory(Inventory request, StreamObserver<Acknowledged> observer) {
        router.acknowledge(observer, job -> job.inventory(request));
    }

    @Override
    public void resolveVolume(ResolveVolumeRequest request, StreamObserver<ResolveVolumeReply> observer) {
        router.defer(observer, (job, reply) -> job.resolve(request, reply));
    }

    /** Gathers an action's chunks, and parses them outside the job's mailbox. */
    private static final class Upload implements StreamObserver<Chunk> {
        private final Optional<Job> job;
        private final Reply<Chunk> reply;
        private ByteString received = ByteString.EMPTY;

        Upload(Optional<Job> job, Reply<Chunk> reply) {
            this.job = job;
            this.reply = reply;
        }

        @Override
        public void onNext(Chunk chunk) {
            if (received.size() + chunk.getData().size() > OpenActions.MAX_ACTION_BYTES) {
                String message = "the job's plan, with its code and its list of input files, is over the limit of "
                        + (OpenActions.MAX_ACTION_BYTES >> 20)
                        + " MiB: read fewer files in one job, or broadcast large values";
                Reply.sendChunks(
                        reply,
                        Messages.failed(FailureReason.INVALID_JOB, message).toByteString());
            }
            received = reply.isOpen() ? received.concat(chunk.getData()) : ByteString.EMPTY;
        }

        @Override
        public void onError(Throwable cancelled) {
            received = ByteString.EMPTY;
        }

        @Override
        public void onCompleted() {
            try {
                SubmitActionRequest request = SubmitActionRequest.parseFrom(received);
                if (reply.isOpen()) {
                    Router.post(job.orElseThrow(), reply, (state, answer) -> state.submit(request, answer));
                }
            } catch (InvalidProtocolBufferException e) {
                reply.refuse(Status.INVALID_ARGUMENT, "the chunks are not an action");
            }
            received = ByteString.EMPTY;
        }
    }
}
