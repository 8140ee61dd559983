package dev.croupier.scheduler;

import java.util.List;

/**
 * A stage that is needed and lacks no input, with the counts of its unfinished tasks.
 *
 * @param stragglers the executor of each running task that should get a second attempt, on another
 */
public record RunnableStage(
        int id, boolean writesShuffle, int pendingTasks, int runningTasks, List<String> stragglers) {
    public int unfinishedTasks() {
        return pendingTasks + runningTasks;
    }

    /** Whether a free slot of this executor would get a task. */
    public boolean hasTaskFor(String executorId) {
        return pendingTasks > 0 || (!stragglers.isEmpty() && !stragglers.contains(executorId));
    }
}
