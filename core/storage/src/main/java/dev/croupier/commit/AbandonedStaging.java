package dev.croupier.commit;

import dev.croupier.storage.Directories;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/**
 * Finds the staging folders of other jobs whose drivers are gone, by watching their leases from the start of a write.
 *
 * <p>A driver may only be paused, so the folders are removed by way of this write's commit record. Their owner then
 * either made its record first, and that is completed first, or finds its folder gone before it makes one.
 */
final class AbandonedStaging {
    /** A lease this old needs no watching. S3 itself refuses clocks that differ by more. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(15);

    private final Storage storage;
    private final Location output;
    private final String ownWriteId;
    private final Duration lease;
    private final Map<String, Long> atStart;
    private final long startNanos;

    AbandonedStaging(Storage storage, Location output, String ownWriteId, Duration lease) {
        this.storage = storage;
        this.output = output;
        this.ownWriteId = ownWriteId;
        this.lease = lease;
        atStart = renewals();
        startNanos = System.nanoTime();
    }

    /** Their names. Waits until each lease that was there at the start has been renewed, or has run out. */
    List<String> await() {
        boolean said = false;
        while (!atStart.isEmpty()) {
            boolean over = System.nanoTime() - startNanos >= lease.toNanos();
            Map<String, Long> idle = renewals();
            idle.entrySet().retainAll(atStart.entrySet());
            if (over || idle.values().stream().allMatch(AbandonedStaging::isAncient)) {
                return List.copyOf(idle.keySet());
            }
            if (!said) {
                LoggerFactory.getLogger(AbandonedStaging.class)
                        .info(
                                "Waiting up to {} s to see whether another job still writes {}",
                                lease.toSeconds(),
                                output);
                said = true;
            }
            try {
                Thread.sleep(lease.toMillis() / 20);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        return List.of();
    }

    private Map<String, Long> renewals() {
        Map<String, Long> latest = new TreeMap<>();
        for (String path : Directories.entries(storage, output.child(CommitLog.FOLDER))) {
            String[] names = path.split("/", 2);
            if (names.length == 2 && Staging.isLeased(names[0]) && !Staging.belongsTo(names[0], ownWriteId)) {
                latest.merge(names[0], Lease.renewal(names[1]), Math::max);
            }
        }
        return latest;
    }

    private static boolean isAncient(long renewal) {
        return renewal > 0 && renewal < System.currentTimeMillis() - CLOCK_SKEW.toMillis();
    }
}
