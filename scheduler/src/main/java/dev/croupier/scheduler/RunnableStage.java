package dev.croupier.scheduler;

/** A stage that is needed and lacks no input, with the counts of its unfinished tasks. */
public record RunnableStage(int id, boolean writesShuffle, int pendingTasks, int runningTasks) {
    public int unfinishedTasks() {
        return pendingTasks + runningTasks;
    }
}
