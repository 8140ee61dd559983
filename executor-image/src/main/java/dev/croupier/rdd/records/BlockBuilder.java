package dev.croupier.rdd.records;

import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** Packs whole entries into blocks: the plain length, the compressed length, and the bytes in LZ4. */
public final class BlockBuilder {
    static final int HEADER_BYTES = 2 * Integer.BYTES;
    static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();
    private static final int BLOCK_BYTES = 64 << 10;

    private final LZ4Compressor compressor = LZ4.fastCompressor();
    private final boolean withPrefixes;
    private ByteBuffer plain = ByteBuffer.allocate(256);
    private byte[] compressed = new byte[0];
    private int length;

    public BlockBuilder(boolean withPrefixes) {
        this.withPrefixes = withPrefixes;
    }

    /** Returns whether the block is now full. */
    public boolean add(Entry entry) {
        int needed = Math.addExact(length + Long.BYTES, entry.size());
        if (needed > plain.capacity()) {
            plain = ByteBuffer.wrap(Arrays.copyOf(plain.array(), needed + Math.min(needed, BLOCK_BYTES)));
        }
        if (withPrefixes) {
            plain.putLong(length, entry.prefix());
            length += Long.BYTES;
        }
        length = entry.write(plain.array(), length);
        return length >= BLOCK_BYTES;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    /** Ends the block, and starts the next. */
    public byte[] take() {
        int most = HEADER_BYTES + compressor.maxCompressedLength(length);
        if (compressed.length < most) {
            compressed = new byte[most + BLOCK_BYTES / 8];
        }
        int size = compressor.compress(plain.array(), 0, length, compressed, HEADER_BYTES);
        ByteBuffer.wrap(compressed).putInt(length).putInt(size);
        length = 0;
        return Arrays.copyOf(compressed, HEADER_BYTES + size);
    }
}
