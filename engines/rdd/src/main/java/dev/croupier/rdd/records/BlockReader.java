package dev.croupier.rdd.records;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The entries of a stream of {@link BlockBuilder}'s blocks. */
public final class BlockReader implements Cursor {
    private final boolean withPrefixes;
    private final Entry entry = new Entry();
    private final ByteBuffer header = ByteBuffer.allocate(BlockFormat.HEADER_BYTES);
    private InputStream blocks;
    private byte[] compressed = new byte[0];
    private ByteBuffer plain = ByteBuffer.allocate(0);
    private int position;
    private int length;

    public BlockReader(InputStream blocks, boolean withPrefixes) {
        this.blocks = blocks;
        this.withPrefixes = withPrefixes;
    }

    /** Goes on with another stream, once this one has ended. */
    public void continueWith(InputStream moreBlocks) {
        blocks = moreBlocks;
    }

    @Override
    public @Nullable Entry next() {
        if (position == length && !Uncheck.getAsBoolean(this::load)) {
            return null;
        }
        if (withPrefixes) {
            entry.withPrefix(plain.getLong(position));
            position += Long.BYTES;
        }
        position = entry.read(plain.array(), position);
        return entry;
    }

    private boolean load() throws IOException {
        Cursor.checkNotCancelled();
        int read = blocks.readNBytes(header.array(), 0, header.capacity());
        if (read == 0) {
            return false;
        }
        int plainSize = header.getInt(0);
        int size = header.getInt(Integer.BYTES);
        if (plain.capacity() < plainSize) {
            plain = ByteBuffer.allocate(plainSize + plainSize / 8);
        }
        if (size != plainSize && compressed.length < size) {
            compressed = new byte[size + size / 8];
        }
        byte[] stored = size == plainSize ? plain.array() : compressed;
        if (read < header.capacity() || blocks.readNBytes(stored, 0, size) < size) {
            throw new EOFException("a block of records is cut short");
        }
        length = size == plainSize
                ? size
                : BlockFormat.LZ4.safeDecompressor().decompress(stored, 0, size, plain.array(), 0, plainSize);
        position = 0;
        return true;
    }
}
