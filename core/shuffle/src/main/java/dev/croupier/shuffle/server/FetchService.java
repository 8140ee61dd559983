package dev.croupier.shuffle.server;

import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchReply;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ShuffleServiceGrpc;
import dev.croupier.proto.SizesReply;
import dev.croupier.proto.SizesRequest;
import dev.croupier.shuffle.format.BucketRange;
import dev.croupier.shuffle.format.BucketSizes;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.OutputLost;
import dev.croupier.shuffle.format.RequestedOutputs;
import dev.croupier.shuffle.format.ShuffleVolume;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Streams buckets from one volume. A fetch holds one open file, and reads only as fast as its task does. */
public final class FetchService extends ShuffleServiceGrpc.ShuffleServiceImplBase {
    private static final Logger LOG = LoggerFactory.getLogger(FetchService.class);

    /** Opening a file can take milliseconds on network storage, and a task takes a long silence for a dead server. */
    private static final int FILES_PER_REPLY = 1024;

    private final ShuffleVolume volume;

    private final Merger merger;
    private final AtomicInteger fetches = new AtomicInteger();

    /** @param merges runs those one at a time */
    public FetchService(ShuffleVolume volume, Executor merges) {
        this.volume = volume;
        merger = new Merger(volume, merges);
    }

    @Override
    public void fetch(FetchRequest request, StreamObserver<FetchReply> observer) {
        ServerCallStreamObserver<FetchReply> replies = (ServerCallStreamObserver<FetchReply>) observer;
        if (anyIsElsewhere(request.getOutputsList())) {
            replies.onError(wrongServer());
        } else if (request.getFromBucket() < 0
                || request.getFromBucket() > request.getToBucket()
                || request.getToBucket() > request.getShuffle().getBuckets()) {
            replies.onError(
                    Status.INVALID_ARGUMENT.withDescription("no such buckets").asException());
        } else {
            merger.consider(request.getShuffle(), request.getOutputsList());
            Fetch fetch = new Fetch(request, replies);
            replies.setOnReadyThreshold(2 * MapFile.CHUNK_BYTES);
            replies.setOnCancelHandler(fetch::end);
            replies.setOnReadyHandler(fetch::sendWhileReady);
        }
    }

    @Override
    public void getSizes(SizesRequest request, StreamObserver<SizesReply> reply) {
        if (anyIsElsewhere(request.getOutputsList())) {
            reply.onError(wrongServer());
        } else {
            merger.consider(request.getShuffle(), request.getOutputsList());
            reply.onNext(BucketSizes.of(volume, request));
            reply.onCompleted();
        }
    }

    private boolean anyIsElsewhere(List<MapLocation> outputs) {
        return outputs.stream().anyMatch(output -> !output.getVolumeId().equals(volume.id()));
    }

    private StatusException wrongServer() {
        return Status.FAILED_PRECONDITION
                .withDescription("this is the server of " + volume.id())
                .asException();
    }

    /** One call. gRPC runs its handlers one at a time. */
    private final class Fetch {
        private final FetchRequest request;
        private final ServerCallStreamObserver<FetchReply> replies;
        private final RequestedOutputs outputs;
        private int output;
        private @Nullable BucketRange range;
        private boolean ended;

        Fetch(FetchRequest request, ServerCallStreamObserver<FetchReply> replies) {
            this.request = request;
            this.replies = replies;
            fetches.incrementAndGet();
            outputs = new RequestedOutputs(
                    volume, request, () -> Runtime.getRuntime().maxMemory() / 4 / Math.max(1, fetches.get()));
        }

        void sendWhileReady() {
            try {
                while (!ended && replies.isReady()) {
                    replies.onNext(nextReply());
                    if (output == request.getOutputsCount()) {
                        end();
                        replies.onCompleted();
                    }
                }
            } catch (IllegalArgumentException e) {
                fail(Status.INVALID_ARGUMENT, e);
            }
        }

        void end() {
            if (!ended) {
                fetches.decrementAndGet();
            }
            ended = true;
            closeRange();
        }

        /** About one chunk's worth, so that many small ranges share a message. */
        private FetchReply nextReply() {
            FetchReply.Builder reply = FetchReply.newBuilder();
            int end = Math.min(output + FILES_PER_REPLY, request.getOutputsCount());
            try {
                for (int size = 0; size < MapFile.CHUNK_BYTES && output < end; ) {
                    if (range == null) {
                        range = outputs.open(output);
                    }
                    if (range.hasNext()) {
                        BucketChunk chunk =
                                range.next(byte[]::new).setOutput(output).build();
                        reply.addChunks(chunk);
                        size += chunk.getSerializedSize();
                    } else {
                        closeRange();
                        output++;
                    }
                }
            } catch (OutputLost e) {
                addLost(reply);
            } catch (IOException e) {
                // A file that a bad disk will not give is as lost as one that is missing, and retrying would only end
                // the job.
                LOG.warn("Cannot read an output on volume {}", volume.id(), e);
                addLost(reply);
            }
            return reply.setOutputsSent(output).build();
        }

        /** Ends the fetch, but first looks at the next outputs too, so that one round of recomputing replaces many. */
        private void addLost(FetchReply.Builder reply) {
            reply.addLost(request.getOutputs(output));
            int end = Math.min(output + FILES_PER_REPLY, request.getOutputsCount());
            while (++output < end) {
                try {
                    outputs.open(output).close();
                } catch (IOException e) {
                    reply.addLost(request.getOutputs(output));
                }
            }
            output = request.getOutputsCount();
        }

        private void fail(Status status, Exception cause) {
            end();
            replies.onError(status.withDescription(cause.toString()).asException());
        }

        private void closeRange() {
            if (range != null) {
                range.close();
            }
            range = null;
        }
    }
}
