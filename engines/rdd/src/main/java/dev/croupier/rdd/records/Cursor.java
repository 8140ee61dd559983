package dev.croupier.rdd.records;

import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Entries, one after another. */
public interface Cursor {
    /** The next entry, which is good until the next call, or null after the last. */
    @Nullable
    Entry next();

    default <T> Iterator<T> decode(Function<Entry, T> decoder) {
        return new Pull<>() {
            @Override
            protected boolean pull() {
                Entry entry = Cursor.this.next();
                return entry != null && give(decoder.apply(entry));
            }
        };
    }
}
