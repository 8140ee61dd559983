package dev.croupier.failure;

/** Why an action or a job failed. A job's {@code Failed} condition spells it in CamelCase. */
public enum FailureReason {
    INVALID_JOB,
    INPUT_NOT_FOUND,
    INPUT_CHANGED,
    BAD_DATA,
    OUTPUT_EXISTS,
    TASK_FAILED,
    PROGRAM_FAILED,
    OUT_OF_MEMORY,
    DISK_FULL,
    START_TIMEOUT,
    DEADLINE_EXCEEDED,
    CANCELLED,
    /** A read has rows that its inferred columns do not fit. That ends the action, and the driver plans again. */
    COLUMNS_OUTGROWN
}
