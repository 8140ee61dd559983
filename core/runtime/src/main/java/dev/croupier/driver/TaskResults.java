package dev.croupier.driver;

import com.google.protobuf.ByteString;
import dev.croupier.lineage.ResultsTooLarge;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.HeldResult;
import dev.croupier.proto.ResultChunk;
import dev.croupier.proto.ResultServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Holds what result tasks send, by attempt, until the scheduler says which attempts count. */
final class TaskResults extends ResultServiceGrpc.ResultServiceImplBase {
    /** A result that has arrived whole. */
    record Result(HeldResult origin, ByteString value) {}

    private final Map<String, Map<String, Result>> actions = new ConcurrentHashMap<>();

    private final Map<String, Sizes> sizes = new ConcurrentHashMap<>();

    private final long mostBytes;

    /** Refuses the results of an action once they pass {@code mostBytes} together. */
    TaskResults(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Starts to take an action's results, which appear in the map. */
    Map<String, Result> open(String actionId, String name) {
        sizes.putIfAbsent(actionId, new Sizes(name));
        return actions.computeIfAbsent(actionId, id -> new ConcurrentHashMap<>());
    }

    Set<String> openActions() {
        return Set.copyOf(actions.keySet());
    }

    void close(String actionId) {
        actions.remove(actionId);
        sizes.remove(actionId);
    }

    @Override
    public StreamObserver<ResultChunk> putResult(StreamObserver<Acknowledged> reply) {
        return new StreamObserver<>() {
            private String actionId = "";
            private HeldResult origin = HeldResult.getDefaultInstance();
            private ByteString value = ByteString.EMPTY;
            private @Nullable String tooLarge;

            @Override
            public void onNext(ResultChunk chunk) {
                if (actionId.isEmpty()) {
                    actionId = chunk.getActionId();
                    origin = HeldResult.newBuilder()
                            .setAttemptId(chunk.getAttemptId())
                            .setPartition(chunk.getPartition())
                            .setInputVersion(chunk.getInputVersion())
                            .build();
                }
                Sizes held = sizes.get(actionId);
                value = value.concat(chunk.getData());
                if (held != null && held.total(origin.getPartition(), value.size()) > mostBytes) {
                    tooLarge = held.action + ": " + ResultsTooLarge.message(mostBytes);
                    value = ByteString.EMPTY;
                }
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
                if (tooLarge != null) {
                    reply.onError(Status.OUT_OF_RANGE.withDescription(tooLarge).asException());
                    return;
                }
                results.put(origin.getAttemptId(), new Result(origin, value));
                reply.onNext(Acknowledged.getDefaultInstance());
                reply.onCompleted();
            }
        };
    }

    /** Counts the largest result of each partition, so that a retry adds nothing. */
    private static final class Sizes {
        private final Map<Integer, Long> largest = new HashMap<>();
        private final String action;
        private long total;

        Sizes(String action) {
            this.action = action;
        }

        synchronized long total(int partition, long size) {
            long before = largest.getOrDefault(partition, 0L);
            total += largest.merge(partition, size, Math::max) - before;
            return total;
        }
    }
}
