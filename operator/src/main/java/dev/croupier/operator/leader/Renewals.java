package dev.croupier.operator.leader;

import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import java.time.ZonedDateTime;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Dates the renewals of a Lease by when this process first saw them. The election compares a renewal's time with its own
 * clock, so a replica whose clock is ahead of the holder's would take the Lease while the holder's {@link Fence} is open.
 */
final class Renewals {
    private final LongSupplier nanoTime;
    private @Nullable LeaderElectionRecord last;
    private long firstSeen;

    Renewals(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** The record that has just been read, as old as it has been unchanged. */
    LeaderElectionRecord byOurClock(LeaderElectionRecord read, ZonedDateTime now) {
        if (!read.equals(last)) {
            last = read;
            firstSeen = nanoTime.getAsLong();
        }
        return read.toBuilder()
                .renewTime(now.minusNanos(nanoTime.getAsLong() - firstSeen))
                .build();
    }
}
