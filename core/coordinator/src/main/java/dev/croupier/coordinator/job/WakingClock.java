package dev.croupier.coordinator.job;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * The clock of a job's deadlines, which stands still while the coordinator does. Pods that it could not hear while it
 * was suspended were not silent.
 */
final class WakingClock implements InstantSource {
    /** A job reads this several times a second. A shorter pause than this brings no pod near its deadline. */
    private static final Duration PAUSE = Duration.ofSeconds(20);

    private final InstantSource clock;
    private Instant lastReading;
    private Duration paused = Duration.ZERO;

    WakingClock(InstantSource clock) {
        this.clock = clock;
        lastReading = clock.instant();
    }

    @Override
    public Instant instant() {
        Instant reading = clock.instant();
        Duration gap = Duration.between(lastReading, reading);
        if (gap.compareTo(PAUSE) > 0) {
            paused = paused.plus(gap);
        }
        lastReading = reading;
        return reading.minus(paused);
    }
}
