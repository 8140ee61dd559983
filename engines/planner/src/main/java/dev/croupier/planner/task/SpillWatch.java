package dev.croupier.planner.task;

import java.io.File;
import java.nio.file.Path;
import java.util.Timer;
import java.util.TimerTask;

/** Samples the size of a spill folder while a task runs, since DuckDB empties it before its statement returns. */
final class SpillWatch extends TimerTask implements AutoCloseable {
    private static final long PERIOD_MILLIS = 100;
    private static final Timer TIMER = new Timer("spill-watch", true);

    private final File folder;
    private volatile long peakBytes;

    SpillWatch(Path folder) {
        this.folder = folder.toFile();
        TIMER.schedule(this, PERIOD_MILLIS, PERIOD_MILLIS);
    }

    long peakBytes() {
        return peakBytes;
    }

    @Override
    public void run() {
        File[] files = folder.listFiles();
        long bytes = 0;
        for (int i = 0; files != null && i < files.length; i++) {
            bytes += files[i].length();
        }
        peakBytes = Math.max(peakBytes, bytes);
    }

    @Override
    public void close() {
        cancel();
    }
}
