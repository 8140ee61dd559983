package dev.croupier.coordinator.executors;

import dev.croupier.scheduler.RunnableStage;
import java.util.Set;

/**
 * What a runnable stage asks of executors.
 *
 * @param memoryBytes the least that each must have
 * @param alone whether each task takes all of an executor's cores
 * @param isBrief see {@link Payback}, for the next two as well
 */
record Demand(
        RunnableStage stage,
        long memoryBytes,
        int cores,
        boolean alone,
        boolean isBrief,
        boolean isLong,
        boolean leadsToALongStage) {
    /** Whether it has a task to hand out. */
    boolean waiting() {
        return stage.pendingTasks() > 0 || !stage.stragglers().isEmpty();
    }

    /** The slots that it could keep busy. */
    long slots() {
        return slotsFor(stage.unfinishedTasks() + stage.stragglers().size());
    }

    /** The executors that it could keep busy. A straggler's twin cannot use the slots beside a straggler. */
    int executors() {
        int slow = Set.copyOf(stage.stragglers()).size();
        return Math.max(
                executorsFor(slots()),
                slow + executorsFor(slotsFor(stage.stragglers().size())));
    }

    int executorsFor(long slots) {
        return (int) ((slots + cores - 1) / cores);
    }

    private long slotsFor(long tasks) {
        return alone ? tasks * cores : tasks;
    }
}
