package dev.croupier.scheduler;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tasks of one stage, by index. Each is pending, or running as one attempt, or done by one attempt. */
final class TaskSet {
    private final @Nullable String[] accepted;
    private final BitSet pending = new BitSet();
    private final Map<Integer, Attempt> running = new LinkedHashMap<>();
    private int done;
    /** No task below this is pending. */
    private int firstPending;

    TaskSet(int size) {
        accepted = new String[size];
        pending.set(0, size);
    }

    int size() {
        return accepted.length;
    }

    int pendingCount() {
        return size() - done - running.size();
    }

    int runningCount() {
        return running.size();
    }

    boolean complete() {
        return done == size();
    }

    /** The lowest pending task, so a retry goes first and a task that cannot succeed fails its action early. */
    int nextPending() {
        firstPending = pending.nextSetBit(firstPending);
        return firstPending;
    }

    List<Attempt> runningAttempts() {
        return List.copyOf(running.values());
    }

    @Nullable
    String acceptedAttempt(int task) {
        return accepted[task];
    }

    void start(Attempt attempt) {
        pending.clear(attempt.task());
        running.put(attempt.task(), attempt);
    }

    void accept(Attempt attempt) {
        stop(attempt);
        accepted[attempt.task()] = attempt.id();
        done++;
    }

    void reject(Attempt attempt) {
        stop(attempt);
        queue(attempt.task());
    }

    void reopen(int task) {
        Invariants.check(accepted[task] != null, "a task is reopened that was not done");
        accepted[task] = null;
        done--;
        queue(task);
    }

    private void stop(Attempt attempt) {
        Invariants.check(running.remove(attempt.task(), attempt), "an attempt ends that was not running");
    }

    private void queue(int task) {
        pending.set(task);
        firstPending = Math.min(firstPending, task);
    }
}
