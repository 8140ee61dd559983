package dev.croupier.rdd.records;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * Writes blocks: the plain length, the stored length, and the bytes. They are in LZ4 unless the two lengths are equal.
 * After a block that hardly shrinks, those that follow are stored as they are for a while, without a try.
 */
public final class BlockFormat {
    static final int HEADER_BYTES = 2 * Integer.BYTES;
    static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

    /** Compression pays if it saves this part of a block. */
    private static final int LEAST_SAVING = 10;

    private static final int BLOCKS_BETWEEN_TRIES = 16;

    private final LZ4Compressor compressor = LZ4.fastCompressor();
    private final Entry block = new Entry();
    private long bytesUntilTry;

    /** Returns an entry with the block as its value and no key, which is good until the next call. */
    Entry write(byte[] plain, int length) {
        int most = HEADER_BYTES + compressor.maxCompressedLength(length);
        if (block.bytes.length < most) {
            block.bytes = new byte[most + Math.min(most / 8, BlockBuilder.BLOCK_BYTES)];
        }
        int stored = length;
        if (bytesUntilTry > 0) {
            bytesUntilTry -= length;
        } else {
            int compressed = compressor.compress(plain, 0, length, block.bytes, HEADER_BYTES);
            if (compressed < length - length / LEAST_SAVING) {
                stored = compressed;
            } else {
                bytesUntilTry = (long) BLOCKS_BETWEEN_TRIES * length;
            }
        }
        if (stored == length) {
            System.arraycopy(plain, 0, block.bytes, HEADER_BYTES, length);
        }
        ByteBuffer.wrap(block.bytes).putInt(length).putInt(stored);
        block.end = HEADER_BYTES + stored;
        return block;
    }
}
