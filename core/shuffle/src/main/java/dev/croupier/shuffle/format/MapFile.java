package dev.croupier.shuffle.format;

import dev.croupier.proto.MapStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The layout of the one file that a map attempt writes: its runs, a directory of them, and a trailer. A run is what the
 * task could sort in memory.
 *
 * <pre>
 * run        the chunks of each bucket in turn, and then an index
 * chunk      length, with its top bit set if the chunk starts a segment (4)  checksum (4)  data
 * index      an entry for where each bucket starts, and one for where the last ends
 * directory  an entry for where each run's index starts, and one for the count of runs with its bits
 *            inverted, so that no other entry can pass for it
 * entry      value (8)  checksum (4)
 * trailer    length (4)  checksum (4)  the attempt's MapStatus, for a coordinator that has forgotten it  zeros
 * </pre>
 *
 * <p>The directory is found from the end of the file, so a file that is cut anywhere fails its checksums. A checksum covers
 * where its bytes belong as well as what they are, so sound bytes in the wrong place fail too.
 */
public final class MapFile {
    /** The most that a reader holds before it can check it. */
    public static final int CHUNK_BYTES = 128 * 1024;

    public static final int HEADER_BYTES = 8;
    public static final int ENTRY_BYTES = 12;
    public static final int TRAILER_BYTES = 512;
    public static final int STARTS_SEGMENT = 1 << 31;

    private static final long GOLDEN = 0x9e3779b97f4a7c15L;

    private MapFile() {}

    public static int chunkChecksum(long offset, boolean startsSegment, byte[] data, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
        checksum.update(startsSegment ? 1 : 0);
        checksum.update(data, 0, length);
        return (int) checksum.getValue();
    }

    /** The entries for some values, to be written at {@code position}. */
    public static byte[] entries(String attemptId, long position, long[] values) {
        ByteBuffer entries = ByteBuffer.allocate(values.length * ENTRY_BYTES);
        for (long value : values) {
            int checksum = entryChecksum(attemptId, position + entries.position(), value);
            entries.putLong(value).putInt(checksum);
        }
        return entries.array();
    }

    /** Two rounds of multiplying, which a cold JVM does far sooner than it makes a CRC for each of many entries. */
    static int entryChecksum(String attemptId, long position, long value) {
        long mixed = ((position + 1) * GOLDEN + attemptId.hashCode() + value) * GOLDEN;
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN) >>> Integer.SIZE);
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
