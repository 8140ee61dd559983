package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value that each executor decodes once for a stage, and shares among its tasks. Capture it in a function. */
public interface Broadcast<T extends @Nullable Object> extends Serializable {
    /** The value. Tasks may read it at the same time, and must not change it. */
    T value();
}
