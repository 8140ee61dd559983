package dev.croupier.rdd.records;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values that travel inside task code or as a task's result. Each reader gets copies of its own. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Encoded(byte[] classes, byte[] blocks, long plainBytes) implements Serializable {

    public static Encoded ofOne(@Nullable Object value, Codec codec) {
        return of(Collections.singleton(value).iterator(), codec);
    }

    public static Encoded of(Iterator<?> values, Codec codec) {
        return of(values, codec, bytes -> {});
    }

    /** Tells {@code limit} the {@link #plainBytes} so far after each value, so that it can throw. */
    public static Encoded of(Iterator<?> values, Codec codec, LongConsumer limit) {
        ByteArrayOutputStream blocks = new ByteArrayOutputStream();
        BlockBuilder block = new BlockBuilder(false);
        long plainBytes = 0;
        while (values.hasNext()) {
            Entry entry = codec.encode(null, values.next());
            plainBytes += entry.size();
            limit.accept(plainBytes);
            if (block.add(entry)) {
                blocks.writeBytes(block.take());
            }
        }
        if (!block.isEmpty()) {
            blocks.writeBytes(block.take());
        }
        return new Encoded(codec.classes().toBytes(), blocks.toByteArray(), plainBytes);
    }

    public int compressedBytes() {
        return blocks.length;
    }

    public <T> Iterator<T> values(Codec codec) {
        return entries(codec).decode(codec::value);
    }

    /** Gives a new copy of the first value each time. */
    public <T> Supplier<T> copies(Codec codec) {
        Entry first = Objects.requireNonNull(entries(codec).next());
        return () -> codec.value(first);
    }

    private Cursor entries(Codec codec) {
        codec.classes().learn(new ByteArrayInputStream(classes));
        return new BlockReader(new ByteArrayInputStream(blocks), false);
    }
}
