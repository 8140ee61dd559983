package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A key and a value. Either may be null. */
public record Pair<K extends @Nullable Object, V extends @Nullable Object>(K key, V value) implements Serializable {
    public static <K extends @Nullable Object, V extends @Nullable Object> Pair<K, V> of(K key, V value) {
        return new Pair<>(key, value);
    }

    /** {@code (key,value)}, which is also the line that {@link Rdd#saveAsTextFile} writes. */
    @Override
    public String toString() {
        return "(" + key + "," + value + ")";
    }
}
