package dev.croupier.rdd.records;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Entries, one after another. */
public interface Cursor {
    /** The next entry, which is good until the next call, or null after the last. */
    @Nullable
    Entry next();

    default <T> Iterator<T> decode(Function<Entry, T> decoder) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable T computeNext() {
                Entry entry = Cursor.this.next();
                return entry == null ? endOfData() : decoder.apply(entry);
            }
        };
    }

    /** For loops that may run long with no call that would notice an interrupt. */
    static void checkNotCancelled() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the task was cancelled");
        }
    }
}
