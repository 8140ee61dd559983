package dev.croupier.api;

import java.io.Serializable;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A {@link Function} that gives any number of records. */
@FunctionalInterface
public interface FlatMapFunction<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    Iterator<R> call(T value) throws Exception;
}
