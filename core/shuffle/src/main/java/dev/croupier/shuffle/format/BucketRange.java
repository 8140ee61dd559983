package dev.croupier.shuffle.format;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.proto.BucketChunk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/** The chunks that a fetch wants of one map output. */
public final class BucketRange implements AutoCloseable {
    private final Extents extents;
    private ByteBuffer ahead = ByteBuffer.allocate(0);
    private int nextExtent;
    private long position;
    private long end;

    /** Leaves out the chunks before {@code position}. */
    BucketRange(Extents extents, long position) {
        this.extents = extents;
        this.position = position;
    }

    public boolean hasNext() throws IOException {
        for (; position >= end && nextExtent < extents.count(); nextExtent++) {
            position = Math.max(position, extents.start(nextExtent));
            end = extents.end(nextExtent);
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
            extents.read(nextExtent - 1, ahead, position);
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
        extents.close();
    }

    private boolean holdsAChunk() {
        int room = ahead.remaining() - MapFile.HEADER_BYTES;
        return room >= 0 && (ahead.getInt(ahead.position()) & ~MapFile.STARTS_SEGMENT) <= room;
    }
}
