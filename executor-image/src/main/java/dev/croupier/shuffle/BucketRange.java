package dev.croupier.shuffle;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The chunks that a fetch wants of one {@link MapFile}. It checks the index; the task checks the chunks. */
final class BucketRange implements AutoCloseable {
    /** The file is missing, or is not what its map task wrote. */
    static final class Lost extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private final FileChannel file;
    private long position;
    private long end;

    private BucketRange(FileChannel file) {
        this.file = file;
    }

    static BucketRange open(ShuffleVolume volume, FetchRequest request, int output) throws IOException, Lost {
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

    boolean hasNext() {
        return position < end;
    }

    BucketChunk.Builder next() throws IOException, Lost {
        ByteBuffer header = read(position, MapFile.HEADER_BYTES);
        int length = header.getInt(0) & ~MapFile.STARTS_SEGMENT;
        long data = position + MapFile.HEADER_BYTES;
        if (length > MapFile.CHUNK_BYTES || data + length > end) {
            throw new Lost();
        }
        BucketChunk.Builder chunk = BucketChunk.newBuilder()
                .setOffset(position)
                .setStartsSegment((header.getInt(0) & MapFile.STARTS_SEGMENT) != 0)
                .setChecksum(header.getInt(Integer.BYTES))
                .setData(UnsafeByteOperations.unsafeWrap(read(data, length).array()));
        position = data + length;
        return chunk;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private long offset(long index, int bucket, String attemptId) throws IOException, Lost {
        if (index < 0) {
            throw new Lost();
        }
        ByteBuffer entry = read(index + (long) bucket * MapFile.ENTRY_BYTES, MapFile.ENTRY_BYTES);
        long offset = entry.getLong(0);
        if (entry.getInt(Long.BYTES) != MapFile.entryChecksum(attemptId, bucket, offset)) {
            throw new Lost();
        }
        return offset;
    }

    private ByteBuffer read(long offset, int length) throws IOException, Lost {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, offset + bytes.position()) < 0) {
                throw new Lost();
            }
        }
        return bytes;
    }
}
