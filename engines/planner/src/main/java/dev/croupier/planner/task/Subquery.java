package dev.croupier.planner.task;

import java.io.Serializable;

/** The part of a branch's SQL that gives the rows of one step. It is a range, since each holds all those before it. */
public record Subquery(StepLabel step, int start, int end) implements Serializable {
    /** The query, given the SQL of its branch. */
    String in(String sql) {
        return sql.substring(start, end);
    }
}
