package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A {@link Function} that gives a pair. */
@FunctionalInterface
public interface PairFunction<T extends @Nullable Object, K extends @Nullable Object, V extends @Nullable Object>
        extends Serializable {
    Pair<K, V> call(T value) throws Exception;
}
