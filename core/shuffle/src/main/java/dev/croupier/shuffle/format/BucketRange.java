package dev.croupier.shuffle.format;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/** The chunks that a fetch wants of one {@link MapFile}, run by run. */
public final class BucketRange implements AutoCloseable {
    private final OpenMapFile file;
    private final FetchRequest request;
    private ByteBuffer ahead = ByteBuffer.allocate(0);
    private int nextRun;
    private long position;
    private long end;

    private BucketRange(OpenMapFile file, FetchRequest request, long position) {
        this.file = file;
        this.request = request;
        this.position = position;
    }

    public static BucketRange open(ShuffleVolume volume, FetchRequest request, int output) throws IOException {
        return new BucketRange(
                OpenMapFile.open(volume, request.getShuffle().getId(), request.getOutputs(output)),
                request,
                output == 0 ? request.getResumeOffset() : 0);
    }

    public boolean hasNext() throws IOException {
        for (; position >= end && nextRun < file.runs(); nextRun++) {
            position = Math.max(position, file.starts(nextRun, request.getFromBucket(), 1)[0]);
            end = file.starts(nextRun, request.getToBucket(), 1)[0];
        }
        return position < end;
    }

    /**
     * One read takes a whole chunk with its header, or many small ones.
     *
     * @param buffers gives an array of at least some length for that read, which the chunks then share
     */
    public BucketChunk.Builder next(IntFunction<byte[]> buffers) throws IOException {
        if (!holdsAChunk()) {
            int size = (int) Math.min(end - position, MapFile.HEADER_BYTES + MapFile.CHUNK_BYTES);
            ahead = ByteBuffer.wrap(buffers.apply(size), 0, size);
            file.read(ahead, position);
            ahead.flip();
            if (!holdsAChunk()) {
                throw new OutputLost();
            }
        }
        int header = ahead.getInt();
        int length = header & ~MapFile.STARTS_SEGMENT;
        BucketChunk.Builder chunk = BucketChunk.newBuilder()
                .setOffset(position)
                .setStartsSegment((header & MapFile.STARTS_SEGMENT) != 0)
                .setChecksum(ahead.getInt())
                .setData(UnsafeByteOperations.unsafeWrap(ahead.array(), ahead.position(), length));
        ahead.position(ahead.position() + length);
        position += MapFile.HEADER_BYTES + length;
        return chunk;
    }

    @Override
    public void close() {
        file.close();
    }

    private boolean holdsAChunk() {
        int room = ahead.remaining() - MapFile.HEADER_BYTES;
        return room >= 0 && (ahead.getInt(ahead.position()) & ~MapFile.STARTS_SEGMENT) <= room;
    }
}
