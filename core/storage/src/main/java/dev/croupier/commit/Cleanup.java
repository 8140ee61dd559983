package dev.croupier.commit;

import dev.croupier.storage.Location;
import org.slf4j.LoggerFactory;

/** Tidies up after a fault or a cancellation, without hiding it. */
public final class Cleanup {
    private Cleanup() {}

    public static void run(Location output, Runnable work) {
        // Storage refuses to work for an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Cleanup.class)
                    .warn("Staged files may be left in {}/{}: {}", output, CommitLog.FOLDER, e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
