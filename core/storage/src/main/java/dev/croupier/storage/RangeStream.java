package dev.croupier.storage;

import java.io.IOException;

/** A range of a stored file. It gives every byte or fails: it never ends early. */
public abstract class RangeStream extends BlockStream {
    private final StoredFile file;
    private final long end;
    private long position;

    protected RangeStream(StoredFile file, long offset, long length) {
        this.file = file;
        position = offset;
        end = offset + Math.max(0, Math.min(length, file.size() - offset));
    }

    /** Reads at least one byte at {@link #position}. The range holds {@code length} more. */
    protected abstract int fill(byte[] buffer, int offset, int length) throws IOException;

    protected final StoredFile file() {
        return file;
    }

    protected final long position() {
        return position;
    }

    protected final long end() {
        return end;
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
}
