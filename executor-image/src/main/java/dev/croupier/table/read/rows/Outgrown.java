package dev.croupier.table.read.rows;

import dev.croupier.failure.JobFailure;

/**
 * How a read tells the driver that its rows are not bad, but call for a {@link Survey} and another plan. It does so in
 * the words of a failure, since those are all that passes through SQL and the scheduler.
 */
public final class Outgrown {
    /** Stands in the place of what is wrong with a row. */
    public static final String PROBLEM = "the first rows did not show all keys and types, so all rows must be surveyed";

    private Outgrown() {}

    public static JobFailure failure(String path) {
        return JobFailure.badData(path + ": " + PROBLEM);
    }

    public static boolean isReportedBy(RuntimeException failure) {
        return String.valueOf(failure.getMessage()).contains(PROBLEM);
    }
}
