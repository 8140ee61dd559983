package dev.croupier.shuffle.format;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.slf4j.LoggerFactory;

/** The chunks that a fetch wants of one {@link MapFile}. It checks the index; the task checks the chunks. */
public final class BucketRange implements AutoCloseable {
    /** The file is missing, or is not what its map task wrote. */
    public static final class Lost extends Exception {}

    private final FileChannel file;
    private ByteBuffer ahead = ByteBuffer.allocate(0);
    private long position;
    private long end;

    private BucketRange(FileChannel file) {
        this.file = file;
    }

    public static BucketRange open(ShuffleVolume volume, FetchRequest request, int output) throws IOException, Lost {
        MapLocation location = request.getOutputs(output);
        Path path = volume.file(request.getShuffle().getId(), location.getMapIndex(), location.getAttemptId());
        BucketRange range;
        try {
            range = new BucketRange(FileChannel.open(path));
        } catch (NoSuchFileException e) {
            throw new Lost();
        }
        try {
            long index = range.file.size()
                    - MapFile.TRAILER_BYTES
                    - (request.getShuffle().getBuckets() + 1L) * MapFile.ENTRY_BYTES;
            long start = range.offset(index, request.getFromBucket(), location.getAttemptId());
            range.position = output == 0 ? Math.max(start, request.getResumeOffset()) : start;
            range.end = range.offset(index, request.getToBucket(), location.getAttemptId());
            return range;
        } catch (IOException | Lost e) {
            range.close();
            throw e;
        }
    }

    public boolean hasNext() {
        return position < end;
    }

    /**
     * One read takes a whole chunk with its header, or many small ones.
     *
     * @param buffers gives an array of at least some length for that read, which the chunks then share
     */
    public BucketChunk.Builder next(IntFunction<byte[]> buffers) throws IOException, Lost {
        if (!holdsAChunk()) {
            int size = (int) Math.min(end - position, MapFile.HEADER_BYTES + MapFile.CHUNK_BYTES);
            ahead = fill(ByteBuffer.wrap(buffers.apply(size), 0, size), position);
            if (!holdsAChunk()) {
                throw new Lost();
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
        try {
            file.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(BucketRange.class).warn("Cannot close a map output", e);
        }
    }

    private boolean holdsAChunk() {
        int room = ahead.remaining() - MapFile.HEADER_BYTES;
        return room >= 0 && (ahead.getInt(ahead.position()) & ~MapFile.STARTS_SEGMENT) <= room;
    }

    private long offset(long index, int bucket, String attemptId) throws IOException, Lost {
        if (index < 0) {
            throw new Lost();
        }
        ByteBuffer entry = fill(ByteBuffer.allocate(MapFile.ENTRY_BYTES), index + (long) bucket * MapFile.ENTRY_BYTES);
        long offset = entry.getLong(0);
        if (entry.getInt(Long.BYTES) != MapFile.entryChecksum(attemptId, bucket, offset)) {
            throw new Lost();
        }
        return offset;
    }

    private ByteBuffer fill(ByteBuffer bytes, long offset) throws IOException, Lost {
        while (bytes.hasRemaining()) {
            if (file.read(bytes, offset + bytes.position()) < 0) {
                throw new Lost();
            }
        }
        return bytes.flip();
    }
}
