package dev.croupier.commit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Shows other writers that a staging folder has a live driver: an empty file there, named for the time, is replaced
 * several times in each lease. It only spares work. Safety comes from the commit log: see {@link AbandonedStaging}.
 */
final class Lease implements AutoCloseable {
    static final Duration LENGTH = Duration.ofSeconds(10);

    private static final int RENEWALS = 10;
    private static final String PREFIX = "alive-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,18})");

    private final Storage storage;
    private final Staging staging;
    private final CountDownLatch closed = new CountDownLatch(1);
    private long millis = System.currentTimeMillis();

    /** Opens the staging folder. */
    Lease(Storage storage, Staging staging, Duration length) {
        this.storage = storage;
        this.staging = staging;
        storage.create(file(millis), new byte[0]);
        staging.open(storage);
        Thread thread = new Thread(() -> keep(length.toMillis() / RENEWALS), "staging-lease");
        thread.setDaemon(true);
        thread.start();
    }

    /** When a file of a staging folder says that the lease was renewed, or 0 if it is another file. */
    static long renewal(String fileName) {
        Matcher name = NAME.matcher(fileName);
        return name.matches() ? Long.parseLong(name.group(1)) : 0;
    }

    /** Waits for a renewal that is under way, which would bring back a folder that is then removed. */
    @Override
    public synchronized void close() {
        closed.countDown();
    }

    private void keep(long intervalMillis) {
        try {
            while (!closed.await(intervalMillis, MILLISECONDS)) {
                renew();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void renew() {
        try {
            if (closed.getCount() > 0 && staging.isOpen(storage)) {
                Location previous = file(millis);
                millis = Math.max(millis + 1, System.currentTimeMillis());
                storage.create(file(millis), new byte[0]);
                storage.delete(List.of(previous));
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Lease.class).debug("Cannot renew the lease of {}", staging.folder(), e);
        }
    }

    private Location file(long time) {
        return staging.folder().child(PREFIX + time);
    }
}
