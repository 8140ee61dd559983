package dev.croupier.files.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** A struct in Thrift's compact encoding, as much of it as Parquet's metadata needs. Field ids rise, by 15 at most. */
final class Thrift {
    private static final int I32 = 5;
    private static final int I64 = 6;
    private static final int BINARY = 8;
    private static final int LIST = 9;
    private static final int STRUCT = 12;

    /** A list this long, or longer, has its length after its header. */
    private static final int LONG_LIST = 15;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int lastId;

    Thrift i32(int id, int value) {
        return field(id, I32).signed(value);
    }

    Thrift i64(int id, long value) {
        return field(id, I64).signed(value);
    }

    Thrift string(int id, String value) {
        return field(id, BINARY).text(value);
    }

    Thrift struct(int id, byte[] value) {
        field(id, STRUCT).bytes.writeBytes(value);
        return this;
    }

    Thrift i32s(int id, List<Integer> values) {
        list(id, I32, values.size());
        values.forEach(this::signed);
        return this;
    }

    Thrift strings(int id, List<String> values) {
        list(id, BINARY, values.size());
        values.forEach(this::text);
        return this;
    }

    Thrift structs(int id, List<byte[]> values) {
        list(id, STRUCT, values.size());
        values.forEach(bytes::writeBytes);
        return this;
    }

    byte[] end() {
        bytes.write(0);
        return bytes.toByteArray();
    }

    /** Seven bits to a byte, the lowest first. */
    static void varint(long value, ByteArrayOutputStream target) {
        long rest = value;
        for (; (rest & ~0x7F) != 0; rest >>>= 7) {
            target.write((int) rest | 0x80);
        }
        target.write((int) rest);
    }

    private Thrift field(int id, int type) {
        bytes.write((id - lastId) << 4 | type);
        lastId = id;
        return this;
    }

    private void list(int id, int type, int size) {
        field(id, LIST).bytes.write(Math.min(size, LONG_LIST) << 4 | type);
        if (size >= LONG_LIST) {
            varint(size, bytes);
        }
    }

    private Thrift signed(long value) {
        varint(value << 1 ^ value >> 63, bytes);
        return this;
    }

    private Thrift text(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        varint(utf8.length, bytes);
        bytes.writeBytes(utf8);
        return this;
    }
}
