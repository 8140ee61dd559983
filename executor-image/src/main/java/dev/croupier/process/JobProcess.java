package dev.croupier.process;

import java.io.IOException;

/** A driver, an executor or a shuffle server. It may have a JVM to itself, or be one thread of many. */
public interface JobProcess {
    /** Works until it is done or stopped, and leaves no thread, connection or open file behind. */
    void run() throws IOException, InterruptedException;

    /** Has {@link #run} return soon. Any thread may call it, at any time and more than once. */
    void stop();
}
