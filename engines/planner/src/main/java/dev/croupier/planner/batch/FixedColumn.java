package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** Values of one width. Each is held as a long, or as two if it has 16 bytes. */
final class FixedColumn extends ColumnBuffer {
    private final int width;
    private final Longs low = new Longs();
    private final Longs high = new Longs();
    private final Longs spare;
    private ByteBuffer data = ByteBuffer.allocate(0);
    private LongBuffer longs = data.asLongBuffer();

    FixedColumn(int width, Longs spare) {
        this.width = width;
        this.spare = spare;
    }

    @Override
    void openValues(Vector vector, int count) {
        data = vector.data(count, width);
        longs = data.asLongBuffer();
    }

    @Override
    long valueBytes(int from, int to) {
        return nullBytes() * (to - from);
    }

    @Override
    long nullBytes() {
        return Math.max(width, Long.BYTES);
    }

    @Override
    void appendValues(int from, int to) {
        int shift = low.grow(to - from) - from;
        long[] target = low.values;
        ByteBuffer source = data;
        switch (width) {
            case Byte.BYTES -> {
                for (int row = from; row < to; row++) {
                    target[row + shift] = source.get(row);
                }
            }
            case Short.BYTES -> {
                for (int row = from; row < to; row++) {
                    target[row + shift] = source.getShort(row * Short.BYTES);
                }
            }
            case Integer.BYTES -> {
                for (int row = from; row < to; row++) {
                    target[row + shift] = source.getInt(row * Integer.BYTES);
                }
            }
            case Long.BYTES -> longs.get(from, target, from + shift, to - from);
            default -> {
                high.grow(to - from);
                for (int row = from; row < to; row++) {
                    target[row + shift] = longs.get(2 * row);
                    high.values[row + shift] = longs.get(2 * row + 1);
                }
            }
        }
    }

    @Override
    void appendBlanks(int count) {
        low.addZeros(count);
        high.addZeros(width > Long.BYTES ? count : 0);
    }

    @Override
    void moveValues(int[] places) {
        low.move(places, spare);
        high.move(places, spare);
    }

    @Override
    void writeValues(int from, int to, BlockOutput out) throws IOException {
        out.putNumbers(low.values, from, to);
        if (width > Long.BYTES) {
            out.putNumbers(high.values, from, to);
        }
    }

    @Override
    void clearValues() {
        low.size = 0;
        high.size = 0;
    }
}
