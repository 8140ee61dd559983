package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.croupier.api.Pair;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes keys and values, on one thread. */
public final class Codec {
    // The commonest types skip Kryo's search for a serializer, which costs more than writing them.
    private static final int NULL = 0;
    private static final int STRING = 1;
    private static final int INTEGER = 2;
    private static final int LONG = 3;
    private static final int DOUBLE = 4;
    private static final int PAIR = 5;
    private static final int KEPT = 6;
    private static final int LATIN_1 = 7;
    private static final int BYTES = 8;
    private static final int OTHER = 9;

    private final ClassNames classes;
    private final Buffer output = new Buffer();
    private final Input input = new Input();
    private final Entry encoded = new Entry();
    private final List<StoredValues<?>> kept = new ArrayList<>();
    private boolean keeping;

    // There are two, since a group that is being encoded decodes its values from disk.
    private @Nullable Kryo writer;
    private @Nullable Kryo reader;

    public Codec(ClassLoader loader) {
        classes = new ClassNames(loader);
    }

    public ClassNames classes() {
        return classes;
    }

    /** The entry is good until the next call. */
    public Entry encode(@Nullable Object key, @Nullable Object value) {
        output.reset();
        write(key);
        encoded.valueStart = output.position();
        write(value);
        encoded.end = output.position();
        encoded.bytes = output.getBuffer();
        return encoded;
    }

    /** As {@link #encode}, for bytes that only this codec will read. A group that lies on disk then stays there. */
    public Entry encodeToKeep(@Nullable Object key, @Nullable Object value) {
        keeping = true;
        try {
            return encode(key, value);
        } finally {
            keeping = false;
        }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The lineage knows the type, and the bytes do not.
    public <K> K key(Entry entry) {
        return decode(entry.bytes, entry.keyStart, entry.valueStart);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <V> V value(Entry entry) {
        return decode(entry.bytes, entry.valueStart, entry.end);
    }

    public <K, V> Pair<K, V> pair(Entry entry) {
        return Pair.of(key(entry), value(entry));
    }

    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"}) // Null only if it was when encoded.
    private <T> T decode(byte[] bytes, int from, int to) {
        if (bytes[from] == LATIN_1) {
            int start = from + 1;
            while (bytes[start++] < 0) {
                // The text follows its length, and fills the rest.
            }
            return (T) latin1(bytes, start, to - start);
        }
        input.setBuffer(bytes, from, to - from);
        input.setLimit(to);
        return (T) read();
    }

    private void write(@Nullable Object object) {
        if (object instanceof String text) {
            writeText(text);
        } else if (object instanceof Integer number) {
            output.writeByte(INTEGER);
            output.writeVarInt(number, false);
        } else if (object instanceof Long number) {
            output.writeByte(LONG);
            output.writeVarLong(number, false);
        } else if (object instanceof Double number) {
            output.writeByte(DOUBLE);
            output.writeDouble(number);
        } else if (object instanceof byte[] bytes) {
            output.writeByte(BYTES);
            output.writeVarInt(bytes.length, true);
            output.writeBytes(bytes);
        } else if (object instanceof Pair<?, ?> pair) {
            output.writeByte(PAIR);
            write(pair.key());
            write(pair.value());
        } else if (object == null) {
            output.writeByte(NULL);
        } else if (keeping && object instanceof StoredValues<?> group) {
            output.writeByte(KEPT);
            output.writeVarInt(kept.size(), true);
            kept.add(group);
        } else {
            output.writeByte(OTHER);
            writeWithKryo(object instanceof StoredValues<?> group ? group.load() : object);
        }
    }

    private void writeText(String text) {
        if (isLatin1(text)) {
            output.writeByte(LATIN_1);
            output.writeLatin1(text);
        } else {
            output.writeByte(STRING);
            output.writeString(text);
        }
    }

    private String readLatin1() {
        int length = input.readVarInt(true);
        int start = input.position();
        input.setPosition(start + length);
        return latin1(input.getBuffer(), start, length);
    }

    /** The compiler drops this loop for text that the JDK holds with a byte for each character. */
    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("deprecation") // It is right for Latin-1, and unlike its successor is small enough to be inlined.
    private static String latin1(byte[] bytes, int start, int length) {
        return new String(bytes, 0, start, length);
    }

    private void writeWithKryo(Object object) {
        if (writer == null) {
            writer = RecordKryo.create(classes);
        }
        try {
            writer.writeClassAndObject(output, object);
        } catch (KryoException | StackOverflowError e) {
            String cause = e instanceof StackOverflowError ? "it is nested too deeply" : e.getMessage();
            throw new JobFailure(
                    FailureReason.PROGRAM_FAILED,
                    "a " + object.getClass().getName() + " cannot be serialized: " + cause,
                    e);
        }
    }

    @SuppressWarnings("NullAway") // Either half of a pair may be null.
    private Object readPair() {
        return Pair.of(read(), read());
    }

    private @Nullable Object read() {
        return switch (input.readByte()) {
            case LATIN_1 -> readLatin1();
            case STRING -> input.readString();
            case INTEGER -> Integer.valueOf(input.readVarInt(false));
            case LONG -> Long.valueOf(input.readVarLong(false));
            case DOUBLE -> Double.valueOf(input.readDouble());
            case BYTES -> input.readBytes(input.readVarInt(true));
            case PAIR -> readPair();
            case KEPT -> kept.get(input.readVarInt(true));
            case NULL -> null;
            default -> {
                if (reader == null) {
                    reader = RecordKryo.create(classes);
                }
                yield reader.readClassAndObject(input);
            }
        };
    }

    private static final class Buffer extends Output {
        Buffer() {
            super(256, -1);
        }

        /** The JDK copies such text in bulk, several times as fast as Kryo's loops. */
        @SuppressWarnings("deprecation") // It is right for Latin-1, and its successor makes an array.
        void writeLatin1(String text) {
            writeVarInt(text.length(), true);
            require(text.length());
            text.getBytes(0, text.length(), buffer, position);
            position += text.length();
        }
    }
}
