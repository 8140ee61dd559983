package dev.croupier.executor;

import dev.croupier.lineage.TaskCounters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One try at a task, which runs on the thread that made this and may be cancelled from any other. */
public final class TaskAttempt {
    private final String id;
    private final int partition;
    private final TaskCounters metrics = new TaskCounters();
    private final Thread thread = Thread.currentThread();
    private final List<Runnable> cancelActions = new ArrayList<>();
    private boolean cancelled;
    private long cancelledNanos;
    private boolean ended;

    public TaskAttempt(String id, int partition) {
        this.id = id;
        this.partition = partition;
    }

    String id() {
        return id;
    }

    int partition() {
        return partition;
    }

    public TaskCounters metrics() {
        return metrics;
    }

    /** Worth repeating: an engine that is between two statements takes no notice. */
    synchronized void cancel() {
        if (ended) {
            return;
        }
        if (!cancelled) {
            cancelled = true;
            cancelledNanos = System.nanoTime();
            thread.interrupt();
        }
        cancelActions.forEach(Runnable::run);
    }

    synchronized boolean isCancelled() {
        return cancelled;
    }

    /** Whether its code has taken no notice of being cancelled for so long. */
    synchronized boolean hasIgnoredCancelFor(Duration time) {
        return cancelled && !ended && System.nanoTime() - cancelledNanos > time.toNanos();
    }

    synchronized void onCancel(Runnable action) {
        cancelActions.add(action);
    }

    /** Takes the thread back: no interrupt meant for this attempt reaches what it does next. */
    synchronized void end() {
        ended = true;
        Thread.interrupted();
    }
}
