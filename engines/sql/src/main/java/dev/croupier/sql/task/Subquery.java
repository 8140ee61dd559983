package dev.croupier.sql.task;

import java.io.Serializable;

/**
 * The part of a branch's SQL that gives the rows of one step. It is kept as a range, since each step's holds all those
 * before it.
 *
 * @param before what must stand before it, to define the names that it uses
 * @param after what closes that
 */
public record Subquery(StepLabel step, int start, int end, String before, String after) implements Serializable {
    static Subquery of(StepLabel step, String sql) {
        return new Subquery(step, 0, sql.length(), "", "");
    }

    Subquery movedBy(int offset) {
        return new Subquery(step, start + offset, end + offset, before, after);
    }

    Subquery between(String opening, String closing) {
        return new Subquery(step, start, end, opening + before, after + closing);
    }

    /** The query, given the SQL of its branch. */
    String in(String sql) {
        return before + sql.substring(start, end) + after;
    }
}
