package dev.croupier.shuffle.fetch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.croupier.failure.Faults;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchReply;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ShuffleServiceGrpc;
import dev.croupier.protocol.Backoff;
import dev.croupier.shuffle.format.MapFile;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that one volume holds for a read, as one streaming call. If the call breaks, the next goes on after the
 * last chunk received, at whichever server has the volume by then. A volume that is mounted here is read directly
 * until a read fails, and then through its server, which alone can say that an output is missing.
 */
public final class VolumeFetch implements AutoCloseable {
    /** Keeps a request under gRPC's limit of 4 MiB. */
    public static final int OUTPUTS_PER_CALL = 20_000;

    private final VolumeServers servers;
    private final FetchRequest buckets;
    private final List<MapLocation> outputs;
    private final String volumeId;
    private final Backoff backoff;
    private final Deque<BucketChunk> received = new ArrayDeque<>();
    private @Nullable MountedFetch mounted;
    private @Nullable BlockingClientCall<?, FetchReply> call;
    private String address = "no server";
    private int firstOfCall;
    private int resumeOutput;
    private long resumeOffset;

    /** Fetches what {@code buckets} names from {@code outputs}, which are all on one volume. */
    VolumeFetch(VolumeServers servers, FetchRequest buckets, List<MapLocation> outputs) {
        this.servers = servers;
        this.buckets = buckets;
        this.outputs = outputs;
        volumeId = outputs.get(0).getVolumeId();
        backoff = new Backoff(servers.patience());
        mounted = servers.mounted(volumeId)
                .map(volume -> new MountedFetch(
                        volume, buckets.toBuilder().addAllOutputs(outputs).build()))
                .orElse(null);
    }

    /** Calls the server now, so that it sends while other volumes are being read. */
    void begin() throws FetchFailed {
        if (mounted == null) {
            call = start();
        }
    }

    /** The next chunk of {@code output}, not yet checked, or null if it has no more. Outputs are asked for in order. */
    @Nullable
    BucketChunk next(MapLocation output) throws IOException {
        if (mounted != null) {
            try {
                return advance(mounted.next(resumeOutput));
            } catch (IOException e) {
                mounted.close();
                mounted = null;
            }
        }
        try {
            while (received.isEmpty() && (call != null || resumeOutput < outputs.size())) {
                receive();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the fetch was cancelled");
        }
        BucketChunk head = received.peek();
        return head != null && outputs.get(firstOfCall + head.getOutput()).equals(output) ? received.remove() : null;
    }

    boolean isRemote() {
        return mounted == null;
    }

    String source() {
        return "volume " + volumeId + (mounted == null ? " at " + address : ", mounted here");
    }

    @Override
    public void close() {
        if (mounted != null) {
            mounted.close();
        }
        if (call != null) {
            call.cancel("no longer needed", null);
            call = null;
        }
    }

    /** Notes where a server would have to go on. */
    private @Nullable BucketChunk advance(@Nullable BucketChunk chunk) {
        if (chunk == null) {
            resumeOutput++;
        }
        resumeOffset = chunk == null ? 0 : endOf(chunk);
        return chunk;
    }

    private static long endOf(BucketChunk chunk) {
        return chunk.getOffset() + MapFile.HEADER_BYTES + chunk.getData().size();
    }

    private void receive() throws FetchFailed, InterruptedException {
        if (call == null) {
            call = start();
        }
        try {
            FetchReply reply = call.read(servers.silence().toMillis(), MILLISECONDS);
            if (reply == null) {
                call = null;
            } else {
                accept(reply);
            }
        } catch (StatusException | TimeoutException e) {
            close();
            if (Faults.isOutOfMemory(e)) {
                throw new TaskOutOfMemory("no memory is left for fetching from " + source(), e);
            }
            servers.doubt(volumeId, address);
            if (!backoff.pause()) {
                String cause = e instanceof StatusException ? e.getMessage() : "it does not answer";
                throw FetchFailed.unreachable(shuffleId(), "cannot fetch from " + source() + ": " + cause);
            }
        }
    }

    private BlockingClientCall<?, FetchReply> start() throws FetchFailed {
        address = servers.address(volumeId)
                .orElseThrow(() -> FetchFailed.unreachable(shuffleId(), "volume " + volumeId + " is lost"));
        firstOfCall = resumeOutput;
        return ShuffleServiceGrpc.newBlockingV2Stub(servers.channel(address))
                .fetch(buckets.toBuilder()
                        .addAllOutputs(
                                outputs.subList(firstOfCall, Math.min(firstOfCall + OUTPUTS_PER_CALL, outputs.size())))
                        .setResumeOffset(resumeOffset)
                        .build());
    }

    private void accept(FetchReply reply) throws FetchFailed {
        if (reply.getLostCount() > 0) {
            throw FetchFailed.lost(shuffleId(), reply.getLostList());
        }
        for (BucketChunk chunk : reply.getChunksList()) {
            received.add(chunk);
            resumeOutput = firstOfCall + chunk.getOutput();
            resumeOffset = endOf(chunk);
            backoff.reset();
        }
        if (firstOfCall + reply.getOutputsSent() > resumeOutput) {
            resumeOutput = firstOfCall + reply.getOutputsSent();
            resumeOffset = 0;
            backoff.reset();
        }
    }

    private String shuffleId() {
        return buckets.getShuffle().getId();
    }
}
