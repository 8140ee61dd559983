package dev.croupier.api;

import java.io.Serializable;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A {@link Function} that gives any number of pairs. */
@FunctionalInterface
public interface PairFlatMapFunction<T extends @Nullable Object, K extends @Nullable Object, V extends @Nullable Object>
        extends Serializable {
    Iterator<Pair<K, V>> call(T value) throws Exception;
}
