package dev.croupier.driver;

import com.google.protobuf.ByteString;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.HeldResult;
import dev.croupier.proto.ResultChunk;
import dev.croupier.proto.ResultServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds what result tasks send, by attempt, until the scheduler says which attempts count. */
final class Results extends ResultServiceGrpc.ResultServiceImplBase {
    /** A result that has arrived whole. */
    record Result(HeldResult origin, ByteString value) {}

    private final Map<String, Map<String, Result>> actions = new ConcurrentHashMap<>();

    /** Starts to take an action's results, which appear in the map. */
    Map<String, Result> open(String actionId) {
        return actions.computeIfAbsent(actionId, id -> new ConcurrentHashMap<>());
    }

    Set<String> openActions() {
        return Set.copyOf(actions.keySet());
    }

    void close(String actionId) {
        actions.remove(actionId);
    }

    @Override
    public StreamObserver<ResultChunk> putResult(StreamObserver<Acknowledged> reply) {
        return new StreamObserver<>() {
            private String actionId = "";
            private HeldResult origin = HeldResult.getDefaultInstance();
            private ByteString value = ByteString.EMPTY;

            @Override
            public void onNext(ResultChunk chunk) {
                if (actionId.isEmpty()) {
                    actionId = chunk.getActionId();
                    origin = HeldResult.newBuilder()
                            .setAttemptId(chunk.getAttemptId())
                            .setPartition(chunk.getPartition())
                            .setStamp(chunk.getStamp())
                            .build();
                }
                value = value.concat(chunk.getData());
            }

            @Override
            public void onError(Throwable cause) {
                // Part of a result is none, and its attempt will not be reported as a success.
            }

            @Override
            public void onCompleted() {
                Map<String, Result> results = actions.get(actionId);
                if (results == null) {
                    reply.onError(Status.NOT_FOUND
                            .withDescription("the action has ended")
                            .asException());
                    return;
                }
                results.put(origin.getAttemptId(), new Result(origin, value));
                reply.onNext(Acknowledged.getDefaultInstance());
                reply.onCompleted();
            }
        };
    }
}
