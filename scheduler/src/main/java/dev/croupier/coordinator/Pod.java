package dev.croupier.coordinator;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.coordinator.PodState.Cause;
import dev.croupier.coordinator.PodState.Ended;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one process, from its launcher and from its own calls. */
final class Pod {
    /** Thirty heartbeats. A JVM that starts or collects on a crowded node can miss a good many. */
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(60);

    /** Five heartbeats: worth a word in the status, long before the pod is given up. */
    private static final Duration NOTABLE_SILENCE = Duration.ofSeconds(10);

    final String id;
    private PodState state = new PodState.Starting();
    private boolean called;
    /** Null until it is seen running or calls: a pod may wait for room as long as it takes. */
    private @Nullable Instant lastSign;

    Pod(String id) {
        this.id = id;
    }

    void heard(Instant now) {
        called = true;
        lastSign = now;
    }

    boolean hasCalled() {
        return called;
    }

    boolean hasStarted() {
        return lastSign != null;
    }

    /** @param seen null if the launcher knows of no such process */
    void observe(@Nullable PodState seen, Instant now) {
        if (state instanceof Ended) {
            return;
        }
        if (seen instanceof PodState.Stopping stopping) {
            state = new Ended(Cause.DISRUPTED, stopping.message());
        } else if (state instanceof PodState.Running && !(seen instanceof PodState.Running || seen instanceof Ended)) {
            state = new Ended(Cause.DISRUPTED, "it was deleted");
        } else if (seen != null) {
            state = seen;
        }
        if (state instanceof PodState.Running && lastSign == null) {
            lastSign = now;
        }
    }

    Optional<Blocked> blocked() {
        return !called && state instanceof Blocked blocked ? Optional.of(blocked) : Optional.empty();
    }

    boolean hasFallenSilent(Instant now) {
        return called && lastSign != null && now.isAfter(lastSign.plus(NOTABLE_SILENCE));
    }

    Optional<Ended> ending(Instant now) {
        if (state instanceof Ended ended) {
            return Optional.of(ended);
        }
        if (lastSign != null && now.isAfter(lastSign.plus(SILENCE_LIMIT))) {
            // One that never calls is broken or cannot reach the coordinator, and another would fare no better.
            return Optional.of(
                    called
                            ? new Ended(Cause.DISRUPTED, "it sent no heartbeat for " + SILENCE_LIMIT.toSeconds() + " s")
                            : new Ended(
                                    Cause.EXITED,
                                    "it ran for " + SILENCE_LIMIT.toSeconds()
                                            + " s without reaching the coordinator; does a network policy block it?"));
        }
        return Optional.empty();
    }
}
