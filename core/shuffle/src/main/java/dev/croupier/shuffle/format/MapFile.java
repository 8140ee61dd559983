package dev.croupier.shuffle.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.proto.MapStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The layout of the one file that a map attempt writes: the chunks of each bucket in turn, then an index and a trailer.
 *
 * <pre>
 * chunk   length, with its top bit set if the chunk starts a segment (4)  checksum (4)  data
 * index   for each bucket, and once more for the end of the last:  offset (8)  checksum (4)
 * trailer length (4)  checksum (4)  the attempt's MapStatus, for a coordinator that has forgotten it  zeros
 * </pre>
 *
 * <p>The index is found from the end of the file, so a file that is cut anywhere fails its checksums. A checksum covers
 * where its bytes belong as well as what they are, so sound bytes in the wrong place fail too.
 */
public final class MapFile {
    /** The most that a reader holds before it can check it. */
    public static final int CHUNK_BYTES = 128 * 1024;

    public static final int HEADER_BYTES = 8;
    static final int ENTRY_BYTES = 12;
    public static final int TRAILER_BYTES = 512;
    public static final int STARTS_SEGMENT = 1 << 31;

    private MapFile() {}

    public static int chunkChecksum(long offset, boolean startsSegment, byte[] data, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
        checksum.update(startsSegment ? 1 : 0);
        checksum.update(data, 0, length);
        return (int) checksum.getValue();
    }

    public static int entryChecksum(String attemptId, int bucket, long offset) {
        CRC32C checksum = new CRC32C();
        checksum.update(attemptId.getBytes(UTF_8));
        checksum.update(
                ByteBuffer.allocate(ENTRY_BYTES).putInt(bucket).putLong(offset).array());
        return (int) checksum.getValue();
    }

    public static byte[] trailer(MapStatus status) {
        byte[] bytes = status.toByteArray();
        return ByteBuffer.allocate(TRAILER_BYTES)
                .putInt(bytes.length)
                .putInt(chunkChecksum(0, false, bytes, bytes.length))
                .put(bytes)
                .array();
    }

    /** Empty if the file has no sound trailer. */
    static Optional<MapStatus> status(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            if (in.length() < TRAILER_BYTES) {
                return Optional.empty();
            }
            byte[] trailer = new byte[TRAILER_BYTES];
            in.seek(in.length() - TRAILER_BYTES);
            in.readFully(trailer);
            int length = ByteBuffer.wrap(trailer).getInt();
            byte[] bytes = Arrays.copyOfRange(trailer, HEADER_BYTES, TRAILER_BYTES);
            boolean sound = length > 0
                    && length <= bytes.length
                    && ByteBuffer.wrap(trailer).getInt(Integer.BYTES) == chunkChecksum(0, false, bytes, length);
            return sound ? Optional.of(MapStatus.parser().parseFrom(bytes, 0, length)) : Optional.empty();
        }
    }
}
