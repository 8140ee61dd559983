package dev.croupier.rdd.records;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Packs whole entries into blocks of the {@link BlockFormat}. */
public final class BlockBuilder {
    static final int BLOCK_BYTES = 63 << 10;

    private final BlockFormat format;
    private final boolean withPrefixes;
    private byte[] plain = new byte[0];
    private int length;

    public BlockBuilder(boolean withPrefixes) {
        this(withPrefixes, new BlockFormat());
    }

    /** Builders that are used side by side share the buffer of one {@code format}. */
    public BlockBuilder(boolean withPrefixes, BlockFormat format) {
        this.withPrefixes = withPrefixes;
        this.format = format;
    }

    /** Returns whether the block is now full. */
    public boolean add(Entry entry) {
        int needed = Math.addExact(length + Long.BYTES, entry.size());
        if (needed > plain.length) {
            plain = Arrays.copyOf(plain, needed + Math.min(needed, BLOCK_BYTES / 2));
        }
        if (withPrefixes) {
            ByteBuffer.wrap(plain).putLong(length, entry.prefix());
            length += Long.BYTES;
        }
        length = entry.write(plain, length);
        return length >= BLOCK_BYTES;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    /** The bytes that it holds, which never become fewer. */
    public int capacity() {
        return plain.length;
    }

    /** Ends the block, and starts the next. */
    public byte[] take() {
        Entry block = takeAsValue();
        return Arrays.copyOf(block.bytes, block.end);
    }

    /** As {@link #take}, with no copy: the block is the value of an entry that is good until the format's next block. */
    public Entry takeAsValue() {
        Entry block = format.write(plain, length);
        length = 0;
        return block;
    }
}
