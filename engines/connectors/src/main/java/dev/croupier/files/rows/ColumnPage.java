package dev.croupier.files.rows;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One column of a {@link RowFile}: the values of a row group, which become a single page, plain and uncompressed. */
final class ColumnPage {
    private static final int INT64 = 2;
    private static final int BYTE_ARRAY = 6;
    private static final int OPTIONAL = 1;
    private static final int UTF8 = 0;
    private static final int DATA_PAGE = 0;
    private static final int PLAIN = 0;
    private static final int RLE = 3;
    private static final int UNCOMPRESSED = 0;
    private static final int FIRST_CAPACITY = 256;

    /** Appends to the file. */
    interface Target {
        /** Returns where the bytes start. */
        long write(byte[] bytes, int from, int to) throws IOException;
    }

    private final String name;
    private final int type;
    private final BitSet nulls = new BitSet();
    private byte[] values = new byte[FIRST_CAPACITY];
    private int filled;
    private int rows;

    private ColumnPage(String name, int type) {
        this.name = name;
        this.type = type;
    }

    static ColumnPage ofNumbers(String name) {
        return new ColumnPage(name, INT64);
    }

    static ColumnPage ofText(String name) {
        return new ColumnPage(name, BYTE_ARRAY);
    }

    void add(long number) {
        reserve(Long.BYTES);
        put((int) number);
        put((int) (number >>> Integer.SIZE));
        rows++;
    }

    void add(byte[] utf8, int from, int to) {
        int length = to - from;
        reserve(Integer.BYTES + length);
        put(length);
        System.arraycopy(utf8, from, values, filled, length);
        filled += length;
        rows++;
    }

    void addNull() {
        nulls.set(rows++);
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** Its SchemaElement. */
    byte[] schema() {
        Thrift element = new Thrift().i32(1, type).i32(3, OPTIONAL).string(4, name);
        return (type == BYTE_ARRAY ? element.i32(6, UTF8) : element).end();
    }

    /** Writes the page and starts another. Returns the ColumnChunk that describes it. */
    byte[] write(Target target) throws IOException {
        return write(target, values, 0, 0);
    }

    /** As {@link #write(Target)}, with one more value, which is never copied however long it is. */
    byte[] writeEndingWith(Target target, byte[] utf8, int from, int to) throws IOException {
        reserve(Integer.BYTES);
        put(to - from);
        rows++;
        return write(target, utf8, from, to);
    }

    private byte[] write(Target target, byte[] tail, int from, int to) throws IOException {
        byte[] levels = definitionLevels();
        int size = levels.length + filled + to - from;
        byte[] header = new Thrift()
                .i32(1, DATA_PAGE)
                .i32(2, size)
                .i32(3, size)
                .struct(
                        5,
                        new Thrift()
                                .i32(1, rows)
                                .i32(2, PLAIN)
                                .i32(3, RLE)
                                .i32(4, RLE)
                                .end())
                .end();
        long offset = target.write(header, 0, header.length);
        target.write(levels, 0, levels.length);
        target.write(values, 0, filled);
        target.write(tail, from, to);
        byte[] metadata = new Thrift()
                .i32(1, type)
                .i32s(2, List.of(PLAIN, RLE))
                .strings(3, List.of(name))
                .i32(4, UNCOMPRESSED)
                .i64(5, rows)
                .i64(6, header.length + size)
                .i64(7, header.length + size)
                .i64(9, offset)
                .end();
        clear();
        return new Thrift().i64(2, offset).struct(3, metadata).end();
    }

    /** Which rows have a value, after its own length: one run if all do, and otherwise a bit for each. */
    private byte[] definitionLevels() {
        ByteArrayOutputStream levels = new ByteArrayOutputStream();
        if (nulls.isEmpty()) {
            Thrift.varint(2L * rows, levels);
            levels.write(1);
        } else {
            int length = (rows + Byte.SIZE - 1) / Byte.SIZE;
            Thrift.varint(2L * length + 1, levels);
            nulls.flip(0, rows);
            levels.writeBytes(Arrays.copyOf(nulls.toByteArray(), length));
        }
        return ByteBuffer.allocate(Integer.BYTES + levels.size())
                .order(LITTLE_ENDIAN)
                .putInt(levels.size())
                .put(levels.toByteArray())
                .array();
    }

    /** Gives up room that it did not use, or each column could come to hold as much as a whole row group. */
    private void clear() {
        if (values.length > 4 * filled + FIRST_CAPACITY) {
            values = new byte[filled + FIRST_CAPACITY];
        }
        nulls.clear();
        filled = 0;
        rows = 0;
    }

    private void reserve(int bytes) {
        if (filled + bytes > values.length) {
            values = Arrays.copyOf(values, filled + bytes + filled / 2);
        }
    }

    private void put(int value) {
        byte[] bytes = values;
        int at = filled;
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >>> 8);
        bytes[at + 2] = (byte) (value >>> 16);
        bytes[at + 3] = (byte) (value >>> 24);
        filled = at + Integer.BYTES;
    }
}
