package dev.croupier.lineage;

import dev.croupier.crd.DriverSpec;
import java.io.IOException;
import java.io.PrintStream;

/**
 * Turns a job's spec into datasets and task code. The runtime knows an engine only by this and by the task code that it
 * sends, and an engine knows the runtime only by this package.
 */
public interface Engine {
    /** Runs in the driver: builds the lineage, submits actions, and publishes through the environment. The job's own output goes to {@code out}. */
    void run(DriverSpec spec, JobEnvironment environment, DriverActions actions, PrintStream out) throws IOException;

    /** Checks the job and says what it would do, with no task run and nothing written. */
    String explain(DriverSpec spec, JobEnvironment environment) throws IOException;

    /** What a driver passes to {@link #preload}: it checks its job in one instance, and looks into files in another. */
    int FOR_A_DRIVER = 2;

    /** Starts, without waiting for it, whatever is slow to load and so many threads of this process will need. */
    default void preload(int threads) {}
}
