package dev.croupier.api;

import java.io.Serializable;

/**
 * A sum that tasks add to and the driver reads. Capture it in a function.
 *
 * <p>Only the accepted attempt of each task counts, so a retry adds nothing. A function that two actions both run counts
 * twice, unless a shuffle or {@link Rdd#cache} lies between it and them.
 */
public interface LongAccumulator extends Serializable {
    void add(long amount);

    /**
     * What the driver and the actions that have returned added.
     *
     * @throws IllegalStateException in a task, which knows only its own share
     */
    long value();
}
