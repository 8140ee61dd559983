package dev.croupier.files.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** The last eight bytes of a Parquet file: the length of its footer, and a mark. */
final class Trailer {
    private static final int SIZE = 2 * Integer.BYTES;

    /** "PAR1", as it starts and ends a file. */
    private static final int MAGIC = 0x31524150;

    /** "PARE", which follows an encrypted footer. */
    private static final int ENCRYPTED = 0x45524150;

    private Trailer() {}

    /** The offset of the footer in a file that the user knows as {@code path}. */
    static long footerStart(FileChannel file, String path) throws IOException {
        ByteBuffer end = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);
        file.read(end, Math.max(0, file.size() - SIZE));
        if (end.getInt(Integer.BYTES) == ENCRYPTED) {
            throw Unreadable.encrypted(path);
        }
        long start = file.size() - SIZE - Integer.toUnsignedLong(end.getInt(0));
        if (end.getInt(Integer.BYTES) != MAGIC || start < Integer.BYTES) {
            throw Unreadable.damaged(path, "it does not end in a footer");
        }
        return start;
    }

    static byte[] after(int footerLength) {
        return ByteBuffer.allocate(SIZE)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footerLength)
                .putInt(MAGIC)
                .array();
    }
}
