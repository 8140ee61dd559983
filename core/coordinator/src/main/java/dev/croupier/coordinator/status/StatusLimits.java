package dev.croupier.coordinator.status;

/**
 * What keeps a status under 64 KiB whatever the job. In KiB of JSON: 54 stages of at most 0.83 make 45, the outputs 10,
 * one long message 4, and that leaves 5 for the rest and for what the operator adds.
 */
final class StatusLimits {
    static final int STAGES = 54;
    static final int STAGE_NAME_BYTES = 128;
    static final int STAGE_PARENTS = 20;
    /** What a stage may take. Its choices and its steps get the room that the rest leaves unused. */
    static final int STAGE_BYTES = 848;
    /** A stage's field names, numbers and times. */
    static final int STAGE_FIXED_BYTES = 580;

    static final int STAGE_PARENT_BYTES = 7;
    static final int STAGE_CHOICES = 16;
    static final int CHOICE_BYTES = 256;
    static final int STAGE_STEPS = 32;
    /** A step's field names and its rows. */
    static final int STEP_FIXED_BYTES = 40;

    static final int OUTPUTS_BYTES = 10 * 1024;
    static final int OUTPUT_PATH_BYTES = 1024;
    /** An output's field names and numbers. */
    static final int OUTPUT_FIXED_BYTES = 100;

    /** On top of the 64 KiB, for a job that reads Iceberg or Delta tables. */
    static final int TABLES_BYTES = 32 * 1024;

    static final int TABLE_FIXED_BYTES = 48;

    static final int SKIPPED_PATH_BYTES = 256;
    static final int MESSAGE_BYTES = 4 * 1024;

    private StatusLimits() {}
}
