package dev.croupier.scheduler;

/** Where a stage stands. A map stage that has ended runs again when an action needs outputs that it lacks. */
public enum StageState {
    /** Not needed so far, or parked until its parents' outputs exist. */
    WAITING,
    RUNNING,
    SUCCEEDED,
    SKIPPED,
    FAILED,
    CANCELLED
}
