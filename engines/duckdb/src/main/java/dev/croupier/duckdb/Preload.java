package dev.croupier.duckdb;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/** Starts DuckDB on another thread, so that it is ready by the time that a job needs it. */
public final class Preload {
    private static final int EXIT_PATIENCE_SECONDS = 10;
    private static final ExecutorService LOADER =
            new ScheduledThreadPoolExecutor(1, Preload::thread, new ThreadPoolExecutor.DiscardPolicy());

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Preload::finish));
    }

    private Preload() {}

    /** Starts {@code count} instances of DuckDB: a driver needs two, and an executor one for each core. */
    public static void databases(int count) {
        LOADER.execute(() -> Instances.prepare(count));
    }

    /** DuckDB's library must not be torn down under a thread that is inside it. */
    private static void finish() {
        LOADER.shutdownNow();
        try {
            LOADER.awaitTermination(EXIT_PATIENCE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "preload");
        thread.setDaemon(true);
        return thread;
    }
}
