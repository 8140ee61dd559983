package dev.croupier.lines;

import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Gzip that must fill its file. The JDK ends quietly where the header of a later member is cut or damaged. */
final class WholeGzipStream extends GZIPInputStream {
    private static final int TRAILER_LENGTH = 8;

    private final RangeStream stored;
    private long unfilled;

    WholeGzipStream(RangeStream stored) throws IOException {
        super(stored, 1 << 16);
        this.stored = stored;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = super.read(target, offset, length);
        if (count < 0 && inf.getRemaining() + unfilled != TRAILER_LENGTH) {
            throw new ZipException("other bytes follow the last whole member");
        }
        return count;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        unfilled = stored.remaining();
    }
}
