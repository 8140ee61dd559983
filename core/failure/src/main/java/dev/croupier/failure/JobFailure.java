package dev.croupier.failure;

/**
 * A fault that would repeat on every attempt, and so fails the job at once. The message goes to the user as it is, with
 * no stack trace: it names the cause and what to change.
 */
public final class JobFailure extends RuntimeException {
    private final FailureReason reason;
    private boolean namesItsStep;

    public JobFailure(FailureReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public JobFailure(FailureReason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public static JobFailure invalidJob(String message) {
        return new JobFailure(FailureReason.INVALID_JOB, message);
    }

    public static JobFailure badData(String message) {
        return new JobFailure(FailureReason.BAD_DATA, message);
    }

    public FailureReason reason() {
        return reason;
    }

    /** The same fault, with the file, field or call site that it belongs to in front of its message. */
    public JobFailure at(String place) {
        return new JobFailure(reason, place + ": " + getMessage(), this);
    }

    /** As {@link #at}, for the step of a job. The first that is named stands, being the nearest to the fault. */
    public JobFailure atStep(String step) {
        JobFailure located = namesItsStep ? this : at(step);
        located.namesItsStep = true;
        return located;
    }
}
