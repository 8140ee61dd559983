package dev.croupier.executor;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.failure.Disruption;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.ResultChunk;
import dev.croupier.proto.ResultServiceGrpc;
import dev.croupier.proto.Task;
import dev.croupier.protocol.Chunks;
import dev.croupier.protocol.Peers;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.util.concurrent.TimeoutException;

/** Streams a task's result to the driver. */
final class ResultSender {
    private static final int SILENCE_SECONDS = 60;

    private ResultSender() {}

    /** Returns once the driver has all of it. */
    static void send(Peers peers, Task task, byte[] result) {
        String driver = task.getResult().getDriverAddress();
        ManagedChannel channel = peers.channel(driver);
        channel.resetConnectBackoff();
        BlockingClientCall<ResultChunk, Acknowledged> call =
                ResultServiceGrpc.newBlockingV2Stub(channel).withWaitForReady().putResult();
        ResultChunk.Builder message = ResultChunk.newBuilder()
                .setActionId(task.getResult().getActionId())
                .setAttemptId(task.getAttemptId())
                .setPartition(task.getPartition())
                .setInputVersion(task.getInputVersion());
        try {
            for (Chunk chunk : Chunks.split(UnsafeByteOperations.unsafeWrap(result))) {
                call.write(message.setData(chunk.getData()).build(), SILENCE_SECONDS, SECONDS);
            }
            call.halfClose();
            while (call.read(SILENCE_SECONDS, SECONDS) != null) {
                // The acknowledgement counts only with the status that follows it.
            }
        } catch (StatusException | TimeoutException | InterruptedException e) {
            call.cancel("given up", e);
            Status status = Status.fromThrowable(e);
            if (status.getCode() == Status.Code.OUT_OF_RANGE) {
                throw new JobFailure(FailureReason.PROGRAM_FAILED, String.valueOf(status.getDescription()));
            }
            throw new Disruption("cannot send a result to the driver at " + driver + ": " + e, e);
        }
    }
}
