package dev.croupier.coordinator.job;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs messages one at a time and in order, on shared threads, so that what they touch needs no lock. */
final class Mailbox {
    /** After this many, a busy job lets the others have the thread. */
    private static final int BATCH = 256;

    private final Queue<Runnable> messages = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor threads;
    private final Runnable afterBatch;

    Mailbox(Executor threads, Runnable afterBatch) {
        this.threads = threads;
        this.afterBatch = afterBatch;
    }

    void post(Runnable message) {
        messages.add(message);
        schedule();
    }

    private void schedule() {
        if (!messages.isEmpty() && scheduled.compareAndSet(false, true)) {
            try {
                threads.execute(this::drain);
            } catch (RejectedExecutionException coordinatorClosed) {
                messages.clear();
            }
        }
    }

    private void drain() {
        try {
            for (int i = 0; i < BATCH && !messages.isEmpty(); i++) {
                messages.remove().run();
            }
            afterBatch.run();
        } finally {
            scheduled.set(false);
            schedule();
        }
    }
}
