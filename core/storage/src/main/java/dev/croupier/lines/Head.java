package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** The first lines of a file, in memory as UTF-8, to be read as often as needed. */
public final class Head implements FileBytes {
    private final String path;
    private final byte[] text;
    private final long offset;
    private final boolean whole;

    Head(String path, byte[] text, long offset, boolean whole) {
        this.whole = whole;
        this.path = path;
        this.text = text;
        this.offset = offset;
    }

    /** These lines as a file of their own. */
    public TextFile file() {
        return new TextFile(this, Compression.NONE, UTF_8);
    }

    /** Where they start in the real file, which is after any byte-order mark. */
    public long offset() {
        return offset;
    }

    /** Whether the file is known to have no more lines. */
    public boolean isWhole() {
        return whole;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public long size() {
        return text.length;
    }

    @Override
    public InputStream open(long from, long length) {
        return new ByteArrayInputStream(text, Math.toIntExact(from), Math.toIntExact(length));
    }
}
