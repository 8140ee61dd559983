package dev.croupier.protocol;

import java.io.IOException;
import java.time.Duration;

/** A driver, an executor or a shuffle server. It may have a JVM to itself, or be one thread of many. */
public interface JobProcess {
    /** Works until it is done or stopped, and leaves no thread, connection or open file behind. */
    void run() throws IOException, InterruptedException;

    /** Has {@link #run} return soon. Any thread may call it, at any time and more than once. */
    void stop();

    /** As {@link #stop}, but work that is under way may go on for up to {@code grace}. */
    default void drain(Duration grace) {
        stop();
    }

    /** The JVM is about to end, since the job's code has told it to. A process that can fail the job for that does so. */
    default void abort(String reason) {}

    /** Whether, now that {@link #run} has returned, this process has ended its job as failed. */
    default boolean failedTheJob() {
        return false;
    }
}
