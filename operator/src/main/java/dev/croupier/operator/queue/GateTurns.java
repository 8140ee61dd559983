package dev.croupier.operator.queue;

import dev.croupier.coordinator.job.Hold;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The rule between jobs behind scheduling gates. Kueue admits pods one by one from a quota that namespaces can share, so
 * drivers could take all of it and wait for executors for ever. A job that is stuck gives up its pods for an older one
 * that is stuck too. Which of them share a quota is not known, so it does so only for a while.
 */
public final class GateTurns {
    /** How long both must have been stuck. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** How long a job stays aside for one that does not end, and may never fit. */
    static final Duration LONGEST_TURN = Duration.ofMinutes(5);

    /** It names no job, since that may be another team's. */
    private static final Hold.Queued ASIDE = new Hold.Queued(
            "its pods waited behind a scheduling gate, as did those of an older job, which goes first", true);

    private static final Comparator<ObjectMeta> OLDEST_FIRST = Comparator.comparing(
                    (ObjectMeta job) -> Instant.parse(job.getCreationTimestamp()))
            .thenComparing(ObjectMeta::getUid);

    private record Yielded(String toUid, Instant until) {}

    private final NavigableMap<ObjectMeta, Instant> stuckSince = new TreeMap<>(OLDEST_FIRST);
    private final Map<String, Yielded> aside = new HashMap<>();

    /**
     * Says why a job must wait, if it must. Each job asks about once a second.
     *
     * @param stuck whether it stands still for a pod behind a gate, while others of its pods have been admitted
     */
    public synchronized Optional<Hold.Queued> ask(ObjectMeta job, boolean stuck, Instant now) {
        aside.computeIfPresent(job.getUid(), (uid, yielded) -> now.isBefore(yielded.until()) ? yielded : null);
        if (!stuck || aside.containsKey(job.getUid())) {
            stuckSince.remove(job);
        } else if (isLongAgo(stuckSince.computeIfAbsent(job, unused -> now), now)) {
            stuckSince.headMap(job).entrySet().stream()
                    .filter(older -> isLongAgo(older.getValue(), now))
                    .findFirst()
                    .ifPresent(older ->
                            aside.put(job.getUid(), new Yielded(older.getKey().getUid(), now.plus(LONGEST_TURN))));
        }
        return aside.containsKey(job.getUid()) ? Optional.of(ASIDE) : Optional.empty();
    }

    /** Forgets a job that has ended, or is suspended or deleted. Those that stood aside for it go on. */
    public synchronized void leave(ObjectMeta job) {
        stuckSince.remove(job);
        aside.remove(job.getUid());
        aside.values().removeIf(yielded -> yielded.toUid().equals(job.getUid()));
    }

    private static boolean isLongAgo(Instant since, Instant now) {
        return !now.isBefore(since.plus(PATIENCE));
    }
}
