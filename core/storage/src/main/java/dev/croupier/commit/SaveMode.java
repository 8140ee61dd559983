package dev.croupier.commit;

/** What a write does about data that is already at its path. */
public enum SaveMode {
    ERROR,
    OVERWRITE,
    /** Replaces the partitions that get rows. */
    OVERWRITE_PARTITIONS,
    APPEND
}
