package dev.croupier.planner.task;

import java.io.Serializable;

/**
 * A place in a branch where rows leave a step.
 *
 * @param source an input that reads a table, or one of the statement's counters
 * @param index of that input or counter
 * @param isInEveryTask whether all tasks compute these same rows, so that only the first reports them
 */
public record RowCount(String step, Source source, int index, boolean isInEveryTask) implements Serializable {
    public enum Source {
        INPUT,
        COUNTER
    }
}
