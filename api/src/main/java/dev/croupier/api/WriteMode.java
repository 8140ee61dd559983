package dev.croupier.api;

/** What {@link Rdd#saveAsTextFile(String, WriteMode)} does with data that its path already holds. */
public enum WriteMode {
    /** Fails, and leaves the data. */
    ERROR,
    /** Replaces the data, once all of the new output has been written. */
    OVERWRITE,
    /** Adds parts beside the data. */
    APPEND
}
