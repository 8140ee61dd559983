package dev.croupier.rdd.records;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** An iterator that is defined by how it finds its next element, which may be null. */
public abstract class Pull<T> implements Iterator<T> {
    private @Nullable T element;
    private boolean ready;
    private boolean ended;

    /** Returns what {@link #give} returns, or false at the end, after which it is not called again. */
    protected abstract boolean pull();

    protected final boolean give(T next) {
        element = next;
        return true;
    }

    @Override
    public final boolean hasNext() {
        if (!ready && !ended) {
            ready = pull();
            ended = !ready;
        }
        return ready;
    }

    @Override
    @SuppressWarnings("NullAway") // It is null only if null was given.
    public final T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        ready = false;
        return element;
    }

    /** For loops that may run long with no call that would notice an interrupt. */
    public static void checkNotCancelled() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the task was cancelled");
        }
    }
}
