package dev.croupier;

import dev.croupier.table.sql.Instances;

/** Does on another thread what is slow the first time, so that it is done by the time that a job needs it. */
public final class Preload {
    private Preload() {}

    /** Starts {@code count} instances of DuckDB: a driver needs one, and an executor one for each core. */
    public static void databases(int count) {
        Thread loader = new Thread(() -> Instances.prepare(count), "preload");
        loader.setDaemon(true);
        // The library must not be torn down under a thread that is inside it.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> await(loader)));
        loader.start();
    }

    private static void await(Thread loader) {
        try {
            loader.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
