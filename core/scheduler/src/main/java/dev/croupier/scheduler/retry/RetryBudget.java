package dev.croupier.scheduler.retry;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Counts why the tasks of one stage had to run again, and says when one has had enough. */
public final class RetryBudget {
    private record Key(int task, RetryCause cause) {}

    private final Map<Key, Integer> counts = new HashMap<>();

    /** Spends one try. Empty if the task may run again, and otherwise what has happened to it, such as "failed 4 times". */
    public Optional<String> spend(int task, RetryCause cause, int maxTaskAttempts) {
        int count = counts.merge(new Key(task, cause), 1, Integer::sum);
        return count < cause.limit(maxTaskAttempts) ? Optional.empty() : Optional.of(cause.describe(count));
    }

    public void reset() {
        counts.clear();
    }
}
