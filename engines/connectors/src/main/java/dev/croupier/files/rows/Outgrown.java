package dev.croupier.files.rows;

import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;

/** How a read tells the driver that its rows are not bad, but call for a {@link Survey} and another plan. */
public final class Outgrown {
    /** Stands in the place of what is wrong with a row. */
    public static final String PROBLEM = "the first rows did not show all keys and types, so all rows must be surveyed";

    private Outgrown() {}

    public static JobFailure failure(String path) {
        return new JobFailure(FailureReason.COLUMNS_OUTGROWN, path + ": " + PROBLEM);
    }

    /** Whether it is such a failure, from the driver itself or from a task. */
    public static boolean isReportedBy(RuntimeException failure) {
        return (failure instanceof JobFailure here && here.reason() == FailureReason.COLUMNS_OUTGROWN)
                || (failure instanceof ActionFailed there && there.reason() == FailureReason.COLUMNS_OUTGROWN);
    }
}
