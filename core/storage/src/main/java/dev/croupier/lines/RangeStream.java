package dev.croupier.lines;

import java.io.IOException;
import java.io.InputStream;

/**
 * A file from an offset to its end, for a reader that will probably stop soon after {@code likelyEnd}. What lies beyond
 * is asked for in growing pieces, so that little is fetched in vain.
 */
final class RangeStream extends BlockStream {
    private static final long FIRST_OVERRUN = 16 << 10;

    private final FileBytes file;
    private InputStream range = InputStream.nullInputStream();
    private long position;
    private long rangeEnd;
    private long nextLength;
    private long overrun = FIRST_OVERRUN;

    RangeStream(FileBytes file, long offset, long likelyEnd) {
        this.file = file;
        position = offset;
        rangeEnd = offset;
        nextLength = Math.max(0, Math.min(likelyEnd, file.size()) - offset) + overrun;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count;
        while ((count = range.read(target, offset, length)) < 0 && rangeEnd < file.size()) {
            range.close();
            long rangeLength = Math.min(nextLength, file.size() - rangeEnd);
            range = file.open(rangeEnd, rangeLength);
            rangeEnd += rangeLength;
            overrun = Math.min(overrun * 4, LineReader.MAX_LENGTH / 4);
            nextLength = overrun;
        }
        position += Math.max(count, 0);
        return count;
    }

    /** How many bytes of the file are still to be read. */
    long remaining() {
        return file.size() - position;
    }

    /** GZIPInputStream asks this to learn whether another member follows. */
    @Override
    public int available() {
        return (int) Math.min(remaining(), Integer.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        range.close();
    }
}
