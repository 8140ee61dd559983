package dev.croupier.simulator;

/** What can go wrong, apart from messages. A pod is any of driver, executor and server. */
enum Fault {
    POD_KILLED,
    /** SIGTERM, with a grace period. */
    POD_EVICTED,
    POD_CRASHES,
    /** Once, through no fault of its tasks. */
    POD_OUT_OF_MEMORY,
    POD_HANGS,
    POD_CUT_OFF,
    ALL_EXECUTORS_KILLED,
    CALLS_BREAK,
    TASK_THROWS,
    TASK_STRAGGLES,

    OUTPUT_DAMAGED,
    OUTPUT_MISSING,
    /** One output of each shuffle, so that recovery has to go back through all of them. */
    OUTPUTS_MISSING_THROUGHOUT,
    VOLUME_WIPED,
    /** It can never be mounted again, and nothing says so. */
    VOLUME_DESTROYED,
    /** Its claim is deleted, which the operator sees. */
    VOLUME_DELETED,
    VOLUME_FILLS,

    NODE_LOST,
    NODE_REBOOTS,
    NODE_CUT_OFF,
    NODE_FILLS,

    OPERATOR_KILLED,
    OPERATOR_PAUSES,
    /** It pauses, another takes over, and it wakes up believing that it leads. */
    OPERATOR_DEPOSED,

    JOB_SUSPENDED,
    JOB_QUEUED,
    JOB_RESIZED
}
