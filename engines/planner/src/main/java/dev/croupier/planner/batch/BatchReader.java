package dev.croupier.planner.batch;

import static dev.croupier.duckdb.VectorLayout.Strings.INLINE_BYTES;

import dev.croupier.duckdb.StreamedTable;
import dev.croupier.duckdb.Vector;
import dev.croupier.duckdb.VectorLayout;
import dev.croupier.shuffle.fetch.ShuffleReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;

/** Decodes batches straight into DuckDB's vectors as they arrive. Small ones share a vector. */
public final class BatchReader implements StreamedTable.Scan {
    private final ShuffleReader.Segments segments;
    private final BlockInput in;
    private final List<VectorLayout> layouts;
    private final long[] numbers = new long[2 * Vector.CAPACITY];

    /** The rows of the next batch, once that count has been read. */
    private int waiting;

    private long decodedBytes;

    public BatchReader(ShuffleReader.Segments segments, List<VectorLayout> layouts) {
        this.segments = segments;
        this.layouts = layouts;
        in = new BlockInput(segments);
    }

    @Override
    public int next(List<Vector> columns) throws IOException {
        int rows = 0;
        for (decodedBytes = 0; decodedBytes < BatchWriter.BATCH_BYTES && (waiting > 0 || in.hasMore()); waiting = 0) {
            waiting = waiting > 0 ? waiting : (int) in.getVarint();
            if (rows + waiting > Vector.CAPACITY) {
                break;
            }
            for (int column = 0; column < layouts.size(); column++) {
                read(layouts.get(column), columns.get(column), rows, rows + waiting);
            }
            rows += waiting;
        }
        return rows;
    }

    @Override
    public void close() {
        segments.close();
    }

    private void read(VectorLayout layout, Vector vector, int from, int to) throws IOException {
        for (int start = from; start < to; start += Vector.CAPACITY) {
            int end = Math.min(to, start + Vector.CAPACITY);
            readNulls(vector, start, end);
            if (layout instanceof VectorLayout.Fixed fixed) {
                readFixed(fixed.width(), vector.data(end, fixed.width()), start, end - start);
            } else if (layout instanceof VectorLayout.Lists lists) {
                readLists(lists.element(), vector, start, end - start);
            } else if (layout instanceof VectorLayout.Arrays arrays) {
                read(arrays.element(), vector.arrayElements(), start * arrays.length(), end * arrays.length());
            } else if (layout instanceof VectorLayout.Structs structs) {
                for (int field = 0; field < structs.fields().size(); field++) {
                    read(structs.fields().get(field), vector.field(field), start, end);
                }
            } else {
                readStrings(vector, start, end - start);
            }
        }
    }

    private void readNulls(Vector vector, int from, int to) throws IOException {
        int length = (int) in.getVarint();
        if (length == 0) {
            return;
        }
        byte[] bits = new byte[length];
        in.getBytes(bits);
        LongBuffer validity = vector.writableValidity(to);
        for (int i = 0; i < length; i++) {
            for (int rest = bits[i] & 0xff; rest != 0; rest &= rest - 1) {
                int row = from + i * Byte.SIZE + Integer.numberOfTrailingZeros(rest);
                validity.put(row / Long.SIZE, validity.get(row / Long.SIZE) & ~(1L << row));
            }
        }
    }

    private void readFixed(int width, ByteBuffer data, int first, int count) throws IOException {
        long[] values = numbers;
        int step = width > Long.BYTES ? 2 : 1;
        for (int half = 0; half < step; half++) {
            in.getNumbers(count, values, half, step);
        }
        switch (width) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    data.put(first + i, (byte) values[i]);
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    data.putShort((first + i) * Short.BYTES, (short) values[i]);
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    data.putInt((first + i) * Integer.BYTES, (int) values[i]);
                }
            }
            default -> data.asLongBuffer().put(first * step, values, 0, count * step);
        }
        decodedBytes += (long) width * count;
    }

    private void readLists(VectorLayout element, Vector vector, int first, int count) throws IOException {
        in.getNumbers(count, numbers, 1, 2);
        int start = vector.listSize();
        long end = start;
        for (int i = 0; i < 2 * count; i += 2) {
            numbers[i] = end;
            end += numbers[i + 1];
        }
        putPairs(vector, first, count);
        vector.resizeList(Math.toIntExact(end), element);
        read(element, vector.listElements(), start, (int) end);
    }

    private void readStrings(Vector vector, int first, int count) throws IOException {
        long[] pairs = numbers;
        in.getNumbers(count, pairs, 0, 2);
        int inline = 0;
        long outside = 0;
        for (int i = 0; i < 2 * count; i += 2) {
            inline += pairs[i] <= INLINE_BYTES ? (int) pairs[i] : 0;
            outside += pairs[i] <= INLINE_BYTES ? 0 : pairs[i];
        }
        readShort(count, in.bytes, in.take(inline));
        if (outside > 0) {
            byte[] text = new byte[Math.toIntExact(outside)];
            in.getBytes(text);
            pointInto(count, text, vector.keep(text, first));
            decodedBytes += outside;
        }
        putPairs(vector, first, count);
    }

    private void readShort(int count, byte[] source, int first) {
        long[] pairs = numbers;
        for (int i = 0, at = first; i < 2 * count; i += 2) {
            int length = (int) pairs[i];
            if (length <= INLINE_BYTES) {
                pairs[i] = length | ((int) Block.INT.get(source, at) & Block.mask(length)) << Integer.SIZE;
                pairs[i + 1] = length <= Integer.BYTES
                        ? 0
                        : (long) Block.LONG.get(source, at + Integer.BYTES) & Block.mask(length - Integer.BYTES);
                at += length;
            }
        }
    }

    private void pointInto(int count, byte[] text, long address) {
        long[] pairs = numbers;
        for (int i = 0, at = 0; i < 2 * count; i += 2) {
            int length = (int) pairs[i];
            if (length > INLINE_BYTES) {
                pairs[i] = length | (long) (int) Block.INT.get(text, at) << Integer.SIZE;
                pairs[i + 1] = address + at;
                at += length;
            }
        }
    }

    private void putPairs(Vector vector, int first, int count) {
        vector.data(first + count, 2 * Long.BYTES).asLongBuffer().put(2 * first, numbers, 0, 2 * count);
        decodedBytes += 2L * Long.BYTES * count;
    }
}
