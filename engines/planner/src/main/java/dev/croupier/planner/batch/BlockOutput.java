package dev.croupier.planner.batch;

import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Cuts what is written to a bucket into blocks. Only {@link #putBytes} lets an item go on in the next block. */
final class BlockOutput {
    private static final int LEAST_COMPRESSED = 1024;
    private static final int LONGEST_VARINT = 10;
    private static final int END = Block.HEADER_BYTES + Block.BYTES;

    /** Write at the position that {@link #reserve} returns. */
    final byte[] bytes = new byte[END + Block.SLACK];

    private final byte[] compressed = new byte[END + END / 128];
    private final ShuffleWriter writer;
    private int position = Block.HEADER_BYTES;
    private int bucket;

    BlockOutput(ShuffleWriter writer) {
        this.writer = writer;
    }

    /** What was written before must have been flushed. */
    void startBucket(int next) {
        bucket = next;
    }

    /** Takes so many bytes of one block, and returns where they start. */
    int reserve(int count) throws IOException {
        if (count > END - position) {
            flush();
        }
        position += count;
        return position - count;
    }

    /** In fewer bytes the nearer it is to zero. */
    void putVarint(long value) throws IOException {
        int at = reserve(LONGEST_VARINT);
        long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
        for (; (rest & ~0x7f) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        position = at + 1;
    }

    /** At most a vector's worth. */
    void putNumbers(long[] values, int from, int to) throws IOException {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long value = values[i];
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(most - least) / Byte.SIZE;
        putVarint(least);
        putVarint(width);
        if (width > 0) {
            byte[] target = bytes;
            for (int i = from, at = reserve(width * (to - from)); i < to; i++, at += width) {
                Block.LONG.set(target, at, values[i] - least);
            }
        }
    }

    void putBytes(byte[] source, int from, int length) throws IOException {
        int done = 0;
        while (length - done > END - position) {
            System.arraycopy(source, from + done, bytes, position, END - position);
            done += END - position;
            position = END;
            flush();
        }
        System.arraycopy(source, from + done, bytes, position, length - done);
        position += length - done;
    }

    void flush() throws IOException {
        int plain = position - Block.HEADER_BYTES;
        position = Block.HEADER_BYTES;
        int shrunk = plain < LEAST_COMPRESSED
                ? plain
                : Block.lz4().fastCompressor().compress(bytes, position, plain, compressed, position);
        if (shrunk < plain - plain / 16) {
            Block.INT.set(compressed, 0, plain);
            writer.addSegment(bucket, new ByteArrayInputStream(compressed, 0, position + shrunk));
        } else if (plain > 0) {
            writer.addSegment(bucket, new ByteArrayInputStream(bytes, 0, position + plain));
        }
    }
}
