package dev.croupier.coordinator.rpc;

import com.google.protobuf.ByteString;
import dev.croupier.proto.Chunk;
import dev.croupier.protocol.Chunks;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a call, which any thread may give, once. Messages are handed to gRPC only as fast as the caller takes
 * them, since it would buffer all of them. It must be made before the service method returns.
 */
public final class Reply<T> {
    private final ServerCallStreamObserver<T> call;
    private @Nullable Iterator<T> unsent;
    private boolean closed;

    public Reply(StreamObserver<T> observer) {
        call = (ServerCallStreamObserver<T>) observer;
        call.setOnReadyHandler(this::flush);
        // With a handler, writing to a cancelled call is ignored instead of throwing.
        call.setOnCancelHandler(this::abandon);
    }

    public static void sendChunks(Reply<Chunk> reply, ByteString whole) {
        reply.stream(Chunks.split(whole));
    }

    public synchronized void send(T message) {
        if (isOpen()) {
            closed = true;
            call.onNext(message);
            call.onCompleted();
        }
    }

    public synchronized void refuse(Status status, String description) {
        if (isOpen()) {
            closed = true;
            call.onError(status.withDescription(description).asRuntimeException());
        }
    }

    /** Whether the caller still waits for an answer. */
    public synchronized boolean isOpen() {
        return !closed && unsent == null;
    }

    private synchronized void stream(List<T> messages) {
        if (isOpen()) {
            unsent = messages.iterator();
            flush();
        }
    }

    private synchronized void flush() {
        if (closed || unsent == null) {
            return;
        }
        while (unsent.hasNext() && call.isReady()) {
            call.onNext(unsent.next());
        }
        if (!unsent.hasNext()) {
            closed = true;
            call.onCompleted();
        }
    }

    private synchronized void abandon() {
        closed = true;
    }
}
