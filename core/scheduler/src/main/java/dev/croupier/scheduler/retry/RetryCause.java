package dev.croupier.scheduler.retry;

/** Why a task has to run again. Each kind is counted by itself, for each task. */
public enum RetryCause {
    FAULT,
    DISRUPTION,
    /** A fetch failed, though nothing is known to be lost. */
    FETCH_FAILURE,
    /** Charged to the map and not to its readers, which may meet any number of lost outputs one after another. */
    LOST_OUTPUT;

    /** How many of this kind fail the task. Only faults are the user's to bound; the others are far above bad luck. */
    int limit(int maxTaskAttempts) {
        return switch (this) {
            case FAULT -> maxTaskAttempts;
            case DISRUPTION -> 20;
            case FETCH_FAILURE, LOST_OUTPUT -> 10;
        };
    }

    String describe(int count) {
        String times = count == 1 ? "once" : count + " times";
        return switch (this) {
            case FAULT -> "failed " + times + " (maxTaskAttempts)";
            case DISRUPTION -> "was disrupted " + times;
            case FETCH_FAILURE -> "could not fetch its input " + times;
            case LOST_OUTPUT -> "lost its output " + times;
        };
    }
}
