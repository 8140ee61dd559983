package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of one argument. It is serialized, with all that it captures, by the call that takes it. */
@FunctionalInterface
public interface Function<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    R call(T value) throws Exception;
}
