package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A {@link Function} that is called for its side effects, which happen at least once. */
@FunctionalInterface
public interface VoidFunction<T extends @Nullable Object> extends Serializable {
    void call(T value) throws Exception;
}
