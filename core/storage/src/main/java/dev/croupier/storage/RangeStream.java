package dev.croupier.storage;

import java.io.IOException;
import java.io.InputStream;

/** A range of a stored file. It gives every byte or fails: it never ends early. */
abstract class RangeStream extends InputStream {
    private final StoredFile file;
    private final long end;
    private long position;

    RangeStream(StoredFile file, long offset, long length) {
        this.file = file;
        position = offset;
        end = offset + Math.max(0, Math.min(length, file.size() - offset));
    }

    /** Reads at least one byte at {@link #position}. The range holds {@code length} more. */
    abstract int fill(byte[] buffer, int offset, int length) throws IOException;

    final StoredFile file() {
        return file;
    }

    final long position() {
        return position;
    }

    final long end() {
        return end;
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public final int read(byte[] buffer, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (position == end) {
            return -1;
        }
        int count = fill(buffer, offset, (int) Math.min(length, end - position));
        position += count;
        return count;
    }

    /** All that is left: {@code GZIPInputStream} looks for a further member only if this is positive. */
    @Override
    public final int available() {
        return (int) Math.min(Integer.MAX_VALUE, end - position);
    }
}
