package dev.croupier.tables.model;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits between the attempts at something that meets passing faults, twice as long each time. */
public final class Retrying {
    private static final Logger LOG = LoggerFactory.getLogger(Retrying.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private Retrying() {}

    /** Throws the fault that follows the last retry. */
    public static <T> T upTo(int retries, Supplier<T> attempt) {
        for (int retry = 0; ; retry++) {
            try {
                return attempt.get();
            } catch (UncheckedIOException fault) {
                if (retry == retries) {
                    throw fault;
                }
                LOG.warn("Trying again: {}", fault.getMessage());
                try {
                    Thread.sleep(Math.min(LONGEST_PAUSE.toMillis(), FIRST_PAUSE.toMillis() << retry));
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw fault;
                }
            }
        }
    }
}
