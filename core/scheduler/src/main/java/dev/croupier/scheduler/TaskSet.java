package dev.croupier.scheduler;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tasks of one stage, by index. Each is pending, or running as one attempt or two, or done by one attempt. */
final class TaskSet {
    /** A task straggles once three quarters of its stage are done and it has run this many times their median. */
    private static final int STRAGGLER_FACTOR = 3;

    /** A second attempt needs a pod, and could not catch up with a shorter task than this. */
    private static final Duration STRAGGLER_MINIMUM = Duration.ofSeconds(10);

    private final @Nullable String[] accepted;
    private final BitSet pending = new BitSet();
    private final Map<Integer, List<Attempt>> running = new LinkedHashMap<>();
    private final Map<Integer, Attempt> stragglers = new LinkedHashMap<>();
    /** The tasks that have been taken for stragglers since they were last pending. */
    private final BitSet suspected = new BitSet();

    private final List<Duration> durations = new ArrayList<>();
    private final BitSet launched = new BitSet();
    private final Map<String, Queue<Integer>> preferring = new HashMap<>();
    private Instant lastLaunch = Instant.EPOCH;
    private long totalMillis;
    private int timed;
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

    IntStream pending() {
        return pending.stream();
    }

    /** Until the task has been launched once, an executor with this volume takes it before others. */
    void prefer(int task, String volumeId) {
        preferring.computeIfAbsent(volumeId, first -> new ArrayDeque<>()).add(task);
    }

    /**
     * A retry goes first, so that a task which cannot succeed fails early. Then comes one that prefers the executor's
     * volume, then the lowest that is pending, and last a straggler. No slot is kept waiting for a better task.
     */
    int next(Optional<String> volumeId) {
        if (pendingCount() == 0) {
            return stragglers.keySet().iterator().next();
        }
        firstPending = pending.nextSetBit(firstPending);
        Queue<Integer> near = launched.get(firstPending)
                ? null
                : volumeId.map(preferring::get).orElse(null);
        while (near != null && !near.isEmpty()) {
            int task = near.remove();
            if (pending.get(task)) {
                return task;
            }
        }
        return firstPending;
    }

    Optional<Duration> meanTime() {
        return timed == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(totalMillis / timed));
    }

    Optional<Instant> oldestLaunch() {
        return running.isEmpty()
                ? Optional.empty()
                : Optional.of(running.values().iterator().next().get(0).launchTime());
    }

    Instant lastLaunch() {
        return lastLaunch;
    }

    List<Attempt> runningAttempts() {
        return running.values().stream().flatMap(List::stream).toList();
    }

    List<Attempt> runningAttempts(int task) {
        return List.copyOf(running.getOrDefault(task, List.of()));
    }

    List<String> executorsOfStragglers() {
        return stragglers.values().stream().map(Attempt::executorId).toList();
    }

    @Nullable
    String acceptedAttempt(int task) {
        return accepted[task];
    }

    void start(Attempt attempt) {
        launched.set(attempt.task());
        lastLaunch = attempt.launchTime();
        pending.clear(attempt.task());
        stragglers.remove(attempt.task());
        running.computeIfAbsent(attempt.task(), task -> new ArrayList<>()).add(attempt);
    }

    void accept(Attempt attempt, Duration duration) {
        Invariants.check(stop(attempt), "an attempt is accepted while its twin runs");
        durations.add(duration);
        totalMillis += duration.toMillis();
        timed++;
        adopt(attempt.task(), attempt.id());
        if (complete()) {
            durations.clear();
        }
    }

    void adopt(int task, String attemptId) {
        Invariants.check(accepted[task] == null, "a task is done twice");
        pending.clear(task);
        accepted[task] = attemptId;
        done++;
    }

    void reject(Attempt attempt) {
        if (stop(attempt)) {
            queue(attempt.task());
        }
    }

    void reopen(int task) {
        Invariants.check(accepted[task] != null, "a task is reopened that was not done");
        accepted[task] = null;
        done--;
        queue(task);
    }

    void findStragglers(Instant now) {
        if (pendingCount() > 0 || durations.isEmpty() || 4L * done < 3L * size()) {
            return;
        }
        durations.sort(null);
        Duration usual = durations.get(durations.size() / 2).multipliedBy(STRAGGLER_FACTOR);
        Instant overdue = now.minus(usual.compareTo(STRAGGLER_MINIMUM) > 0 ? usual : STRAGGLER_MINIMUM);
        for (Attempt attempt : runningAttempts()) {
            if (attempt.launchTime().isBefore(overdue) && !suspected.get(attempt.task())) {
                suspected.set(attempt.task());
                stragglers.put(attempt.task(), attempt);
            }
        }
    }

    /** Says whether it was its task's last attempt. */
    private boolean stop(Attempt attempt) {
        List<Attempt> twins = running.get(attempt.task());
        Invariants.check(twins != null && twins.remove(attempt), "an attempt ends that was not running");
        stragglers.remove(attempt.task());
        return running.remove(attempt.task(), List.of());
    }

    private void queue(int task) {
        pending.set(task);
        suspected.clear(task);
        firstPending = Math.min(firstPending, task);
    }
}
