package dev.croupier.planner.batch;

import static dev.croupier.duckdb.VectorLayout.Strings.INLINE_BYTES;

import dev.croupier.duckdb.Vector;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Strings of text or of bytes, each held as the two longs that DuckDB has for it. In place of a long one's address there
 * is the index of a page, and where it starts in that. So sorting moves no text.
 */
final class StringColumn extends ColumnBuffer {
    private static final int PAGE_BYTES = 256 * 1024;

    private final Longs heads = new Longs();
    private final Longs tails = new Longs();
    private final List<byte[]> pages = new ArrayList<>();
    private final Longs spare;
    private LongBuffer data = LongBuffer.allocate(0);

    StringColumn(Longs spare) {
        this.spare = spare;
    }

    @Override
    void openValues(Vector vector, int count) {
        data = vector.data(count, 2 * Long.BYTES).asLongBuffer();
    }

    @Override
    long valueBytes(int from, int to) {
        long[] pairs = pairs(from, to);
        long bytes = nullBytes() * (to - from);
        for (int i = 0, end = 2 * (to - from); i < end; i += 2) {
            long length = pairs[i] & 0xffffffffL;
            bytes += length > INLINE_BYTES ? length : 0;
        }
        return bytes;
    }

    @Override
    long nullBytes() {
        return 2 * Long.BYTES;
    }

    /** DuckDB lays out a result's long strings one after another, so one call copies many. */
    @Override
    void appendValues(int from, int to) {
        long[] pairs = pairs(from, to);
        int first = heads.grow(to - from);
        tails.grow(to - from);
        long[] head = heads.values;
        long[] tail = tails.values;
        long start = 0;
        int taken = 0;
        for (int i = 0, row = first, end = heads.size; row < end; i += 2, row++) {
            int length = (int) pairs[i];
            head[row] = pairs[i];
            if (length <= INLINE_BYTES) {
                tail[row] = pairs[i + 1];
                continue;
            }
            if (pairs[i + 1] != start + taken || taken > PAGE_BYTES - length) {
                addPage(start, taken);
                start = pairs[i + 1];
                taken = 0;
            }
            tail[row] = (long) pages.size() << Integer.SIZE | taken;
            taken += length;
        }
        addPage(start, taken);
    }

    @Override
    void appendBlanks(int count) {
        heads.addZeros(count);
        tails.addZeros(count);
    }

    @Override
    void moveValues(int[] places) {
        heads.move(places, spare);
        tails.move(places, spare);
    }

    @Override
    void writeValues(int from, int to, BlockOutput out) throws IOException {
        long[] head = heads.values;
        long[] tail = tails.values;
        spare.size = 0;
        spare.grow(to - from);
        long[] lengths = spare.values;
        int inline = 0;
        int longest = 0;
        for (int row = from; row < to; row++) {
            int length = (int) head[row];
            lengths[row - from] = length;
            inline += length <= INLINE_BYTES ? length : 0;
            longest = length > longest ? length : longest;
        }
        out.putNumbers(lengths, 0, to - from);
        if (inline > 0) {
            writeShort(from, to, out.bytes, out.reserve(inline));
        }
        for (int row = from; longest > INLINE_BYTES && row < to; row++) {
            if ((int) head[row] > INLINE_BYTES) {
                out.putBytes(pages.get((int) (tail[row] >>> Integer.SIZE)), (int) tail[row], (int) head[row]);
            }
        }
    }

    @Override
    void clearValues() {
        heads.size = 0;
        tails.size = 0;
        pages.clear();
    }

    private void writeShort(int from, int to, byte[] target, int first) {
        long[] head = heads.values;
        long[] tail = tails.values;
        for (int row = from, at = first; row < to; row++) {
            int length = (int) head[row];
            if (length <= INLINE_BYTES) {
                Block.INT.set(target, at, (int) (head[row] >>> Integer.SIZE));
                Block.LONG.set(target, at + Integer.BYTES, tail[row]);
                at += length;
            }
        }
    }

    private long[] pairs(int from, int to) {
        spare.size = 0;
        spare.grow(2 * (to - from));
        data.get(2 * from, spare.values, 0, spare.size);
        return spare.values;
    }

    private void addPage(long address, int length) {
        if (length > 0) {
            pages.add(Vector.copy(address, length));
        }
    }
}
