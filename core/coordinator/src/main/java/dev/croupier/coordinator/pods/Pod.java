package dev.croupier.coordinator.pods;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.coordinator.status.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one process, from its launcher and from its own calls. */
public final class Pod {
    /** Thirty heartbeats. A JVM that starts or collects on a crowded node can miss a good many. */
    public static final Duration SILENCE_LIMIT = Duration.ofSeconds(60);

    /** Five heartbeats: worth a word in the status, long before the pod is given up. */
    private static final Duration NOTABLE_SILENCE = Duration.ofSeconds(10);

    public final String id;
    /** Whether an earlier coordinator started it. */
    final boolean inherited;
    /** Null until the launcher has said anything of it. */
    private @Nullable PodState state;

    private boolean called;
    /** Null until it is seen running or calls: a pod may wait for room as long as it takes. */
    private @Nullable Instant lastSign;
    /** Why it is stopping, if it is. */
    private @Nullable String stopping;

    public Pod(String id) {
        this(id, false);
    }

    private Pod(String id, boolean inherited) {
        this.id = id;
        this.inherited = inherited;
    }

    public static Pod inherited(String id) {
        return new Pod(id, true);
    }

    public void heard(Instant now) {
        called = true;
        lastSign = now;
    }

    public boolean hasCalled() {
        return called;
    }

    public boolean hasStarted() {
        return lastSign != null;
    }

    /** Whether it may have been running under an earlier coordinator. */
    public boolean mayHoldWork() {
        return inherited && (state == null || hasStarted());
    }

    /** Takes null if the launcher knows of no such process. */
    public void observe(@Nullable PodState seen, Instant now) {
        if (state instanceof Ended) {
            return;
        }
        if (isUp(state) && !(isUp(seen) || seen instanceof Ended)) {
            state = new Ended(Cause.DISRUPTED, "it was deleted");
        } else if (seen != null) {
            state = seen;
        }
        if (state instanceof PodState.Stopping stop) {
            stopping = stop.message();
        }
        if (isUp(state) && lastSign == null) {
            lastSign = now;
        }
    }

    /** It says itself that it is stopping. */
    public void drain() {
        stopping = requireNonNullElse(stopping, "it was told to stop");
    }

    public Optional<Ended> stopping() {
        return Optional.ofNullable(stopping).map(message -> new Ended(Cause.DISRUPTED, message));
    }

    public Optional<Blocked> blocked() {
        return !called && state instanceof Blocked blocked ? Optional.of(blocked) : Optional.empty();
    }

    public boolean isBlockedBy(WaitReason... reasons) {
        return blocked()
                .filter(blocked -> List.of(reasons).contains(blocked.reason()))
                .isPresent();
    }

    public boolean hasFallenSilent(Instant now) {
        return (called || inherited) && lastSign != null && now.isAfter(lastSign.plus(NOTABLE_SILENCE));
    }

    public Optional<Ended> ending(Instant now) {
        if (state instanceof Ended ended) {
            return stopping().or(() -> Optional.of(ended));
        }
        if (lastSign != null && now.isAfter(lastSign.plus(SILENCE_LIMIT))) {
            // One that never calls is broken or cannot reach the coordinator, and another would fare no better.
            return Optional.of(
                    called || inherited || stopping != null
                            ? new Ended(Cause.DISRUPTED, "it sent no heartbeat for " + SILENCE_LIMIT.toSeconds() + " s")
                            : new Ended(
                                    Cause.EXITED,
                                    "it ran for " + SILENCE_LIMIT.toSeconds()
                                            + " s without reaching the coordinator; does a network policy block it,"
                                            + " or is its image of an older release?"));
        }
        return Optional.empty();
    }

    private static boolean isUp(@Nullable PodState state) {
        return state instanceof PodState.Running || state instanceof PodState.Stopping;
    }
}
