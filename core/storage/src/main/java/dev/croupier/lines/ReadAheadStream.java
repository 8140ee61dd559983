package dev.croupier.lines;

import dev.croupier.storage.BlockStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file from an offset to its end, for a reader that will probably stop soon after {@code likelyEnd}. What lies beyond
 * is asked for in growing pieces, so that little is fetched in vain.
 */
final class ReadAheadStream extends BlockStream {
    /** The storage has failed. Any other fault that comes through a decompressor is that of the file's content. */
    static final class Fault extends IOException {
        Fault(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private static final long FIRST_OVERRUN = 16 << 10;

    private final FileBytes file;
    private InputStream range = InputStream.nullInputStream();

    private long rangeEnd;
    private long nextLength;
    private long overrun = FIRST_OVERRUN;

    ReadAheadStream(FileBytes file, long offset, long likelyEnd) {
        this.file = file;

        rangeEnd = offset;
        nextLength = Math.max(0, Math.min(likelyEnd, file.size()) - offset) + overrun;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws Fault {
        try {
            return readRanges(target, offset, length);
        } catch (IOException e) {
            throw new Fault(e);
        }
    }

    private int readRanges(byte[] target, int offset, int length) throws IOException {
        int count;
        while ((count = range.read(target, offset, length)) < 0 && rangeEnd < file.size()) {
            range.close();
            long rangeLength = Math.min(nextLength, file.size() - rangeEnd);
            range = file.open(rangeEnd, rangeLength);
            rangeEnd += rangeLength;
            overrun = Math.min(overrun * 4, LineReader.MAX_LENGTH / 4);
            nextLength = overrun;
        }

        return count;
    }

    @Override
    public void close() throws IOException {
        range.close();
    }
}
