package dev.croupier.failure;

/**
 * A fault that would repeat on every attempt, and so fails the job at once. The message goes to the user as it is, with
 * no stack trace: it names the cause and what to change.
 */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The reason of the job's {@code Failed} condition. */
    public enum Reason {
        INVALID_JOB,
        INPUT_NOT_FOUND,
        INPUT_CHANGED,
        BAD_DATA,
        OUTPUT_EXISTS,
        PROGRAM_FAILED
    }

    private final Reason reason;

    public JobFailure(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public JobFailure(Reason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public static JobFailure invalidJob(String message) {
        return new JobFailure(Reason.INVALID_JOB, message);
    }

    public static JobFailure badData(String message) {
        return new JobFailure(Reason.BAD_DATA, message);
    }

    public Reason reason() {
        return reason;
    }

    /** The same fault, with the step or call site that it belongs to in front of its message. */
    public JobFailure at(String place) {
        JobFailure located = new JobFailure(reason, place + ": " + getMessage());
        located.initCause(this);
        return located;
    }
}
