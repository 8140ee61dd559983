package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** A file in memory, which counts the bytes that are asked of it. */
public final class MemoryFile implements FileBytes {
    private final byte[] bytes;
    private long requested;

    public MemoryFile(byte[] bytes) {
        this.bytes = bytes;
    }

    public MemoryFile(String text) {
        this(text.getBytes(UTF_8));
    }

    public TextFile text() {
        return new TextFile(this, Compression.NONE, UTF_8);
    }

    public long requested() {
        return requested;
    }

    @Override
    public String path() {
        return "memory";
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public InputStream open(long offset, long length) {
        requested += length;
        return new ByteArrayInputStream(bytes, (int) offset, (int) length);
    }
}
