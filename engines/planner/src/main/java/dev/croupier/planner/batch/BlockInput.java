package dev.croupier.planner.batch;

import dev.croupier.shuffle.fetch.ShuffleReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads what a {@link BlockOutput} wrote, with the same calls in the same order. */
final class BlockInput {
    /** Read at the position that {@link #take} returns. */
    final byte[] bytes = new byte[Block.BYTES + Block.SLACK];

    private final byte[] stored = new byte[Block.BYTES];
    private final ShuffleReader.Segments segments;
    private int position;
    private int limit;

    BlockInput(ShuffleReader.Segments segments) {
        this.segments = segments;
    }

    boolean hasMore() throws IOException {
        if (position < limit) {
            return true;
        }
        InputStream block = segments.next();
        if (block == null) {
            return false;
        }
        block.readNBytes(stored, 0, Block.HEADER_BYTES);
        int plain = (int) Block.INT.get(stored, 0);
        position = 0;
        limit = plain == 0
                ? block.readNBytes(bytes, 0, Block.BYTES)
                : Block.lz4()
                        .safeDecompressor()
                        .decompress(stored, 0, block.readNBytes(stored, 0, stored.length), bytes, 0, plain);
        return true;
    }

    /** Passes so many bytes of one block, and returns where they start. */
    int take(int count) throws IOException {
        if (count > 0 && (!hasMore() || count > limit - position)) {
            throw new EOFException("a batch of the shuffle is not of the columns that were planned");
        }
        position += count;
        return position - count;
    }

    long getVarint() throws IOException {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[take(1)];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (value >>> 1) ^ -(value & 1);
            }
        }
    }

    /** Puts them at every {@code step}th place of {@code target}. */
    void getNumbers(int count, long[] target, int first, int step) throws IOException {
        long least = getVarint();
        int width = (int) getVarint();
        long mask = Block.mask(width);
        byte[] source = bytes;
        for (int i = first, end = first + count * step, at = take(width * count); i < end; i += step, at += width) {
            target[i] = least + ((long) Block.LONG.get(source, at) & mask);
        }
    }

    void getBytes(byte[] target) throws IOException {
        for (int done = 0; done < target.length; ) {
            int count = hasMore() ? Math.min(target.length - done, limit - position) : 1;
            System.arraycopy(bytes, take(count), target, done, count);
            done += count;
        }
    }
}
