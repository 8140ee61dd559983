package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import dev.croupier.duckdb.VectorLayout;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One column of the rows that a map task has not yet written. This class keeps the NULLs, so that a subclass never looks
 * at what stands in the place of one, or under one.
 */
abstract sealed class ColumnBuffer permits FixedColumn, StringColumn, ListColumn, ArrayColumn, StructColumn {
    private BitSet nulls = new BitSet();
    private @Nullable LongBuffer validity;
    private int rows;

    /** @param spare is overwritten by any call, so one will do for all the columns of a task */
    static ColumnBuffer of(VectorLayout layout, Longs spare) {
        if (layout instanceof VectorLayout.Fixed fixed) {
            return new FixedColumn(fixed.width(), spare);
        } else if (layout instanceof VectorLayout.Lists lists) {
            return new ListColumn(of(lists.element(), spare), spare);
        } else if (layout instanceof VectorLayout.Arrays arrays) {
            return new ArrayColumn(of(arrays.element(), spare), arrays.length());
        } else if (layout instanceof VectorLayout.Structs structs) {
            return new StructColumn(
                    structs.fields().stream().map(field -> of(field, spare)).toList());
        }
        return new StringColumn(spare);
    }

    /** Makes a vector the one whose rows {@link #bytes} and {@link #append} mean. */
    final void open(Vector vector, int count) {
        validity = vector.validity(count);
        openValues(vector, count);
    }

    /** About what holding some rows of the vector would take. */
    final long bytes(int from, int to) {
        long bytes = 0;
        for (int start = from; start < to; ) {
            int end = next(start, to, false);
            bytes += valueBytes(start, end);
            start = next(end, to, true);
            bytes += nullBytes() * (start - end);
        }
        return bytes;
    }

    final void append(int from, int to) {
        for (int start = from; start < to; ) {
            int end = next(start, to, false);
            if (start < end) {
                appendValues(start, end);
                rows += end - start;
            }
            start = next(end, to, true);
            if (end < start) {
                appendNulls(start - end);
            }
        }
    }

    final void appendNulls(int count) {
        nulls.set(rows, rows + count);
        appendBlanks(count);
        rows += count;
    }

    /** Moves each row to the place that is given for it. */
    final void move(int[] places) {
        if (!nulls.isEmpty()) {
            BitSet moved = new BitSet(rows);
            for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
                moved.set(places[row]);
            }
            nulls = moved;
        }
        moveValues(places);
    }

    /** Writes the rows that are held, as a column for each vector's worth. */
    final void write(int from, int to, BlockOutput out) throws IOException {
        for (int start = from; start < to; start += Vector.CAPACITY) {
            int end = Math.min(to, start + Vector.CAPACITY);
            byte[] bits = nulls.length() <= start ? null : nulls.get(start, end).toByteArray();
            out.putVarint(bits == null ? 0 : bits.length);
            if (bits != null) {
                out.putBytes(bits, 0, bits.length);
            }
            writeValues(start, end, out);
        }
    }

    final void clear() {
        nulls.clear();
        rows = 0;
        clearValues();
    }

    final int rows() {
        return rows;
    }

    abstract void openValues(Vector vector, int count);

    /** None of these rows is NULL. */
    abstract long valueBytes(int from, int to);

    abstract long nullBytes();

    /** None of these rows is NULL. */
    abstract void appendValues(int from, int to);

    /** Adds what stands in the place of NULLs. It is always the same, so that equal rows give equal bytes. */
    abstract void appendBlanks(int count);

    abstract void moveValues(int[] places);

    abstract void writeValues(int from, int to, BlockOutput out) throws IOException;

    abstract void clearValues();

    /** The first row of the vector in a range that is valid, or that is not, or else the end of the range. */
    private int next(int from, int to, boolean valid) {
        if (validity == null) {
            return valid ? from : to;
        }
        for (int row = from; row < to; row = (row | (Long.SIZE - 1)) + 1) {
            long word = validity.get(row / Long.SIZE);
            long wanted = (valid ? word : ~word) >>> row;
            if (wanted != 0) {
                return Math.min(to, row + Long.numberOfTrailingZeros(wanted));
            }
        }
        return to;
    }
}
