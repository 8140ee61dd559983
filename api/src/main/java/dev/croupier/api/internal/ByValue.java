package dev.croupier.api.internal;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A key as the JDK's collections can use it. */
record ByValue(@Nullable Object key) implements Serializable {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ByValue that && Keys.equal(key, that.key);
    }

    @Override
    public int hashCode() {
        return Keys.hash(key);
    }
}
