package dev.croupier.operator;

import dev.croupier.coordinator.Hold;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rule between the jobs of a namespace, without which their drivers could fill a quota and wait for executors for
 * ever. While a job is starved, no younger one starts, and the younger ones that are starved too give up their pods,
 * youngest first. The oldest never yields, so one job always gets through.
 */
final class Turns {
    /** How long a job that has run tasks may starve before it yields: its driver would have to start over. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The same for a job that has run none, and has nothing to lose. */
    static final Duration SHORT_PATIENCE = Duration.ofSeconds(4);

    /** Enough for the room that one job gave up to be taken, before the next job gives up its own. */
    static final Duration BETWEEN_YIELDS = Duration.ofSeconds(10);

    /** How long a job that leaves the queue has to finish a task, before the next one may take the room that it needs. */
    static final Duration HEAD_START = Duration.ofSeconds(15);

    /** How a ResourceQuota names what only a deleted claim gives back. */
    private static final Pattern STORAGE_QUOTA =
            Pattern.compile("requested: \\S*(persistentvolumeclaims|requests\\.storage)=");

    /**
     * How a job stands.
     *
     * @param starved whether the shortage keeps it from work that it has, and not only from starting its driver
     * @param shortage the cluster's words, if it stands still for want of quota or room
     */
    record Standing(boolean hasPods, boolean hasRunTasks, boolean starved, Optional<String> shortage) {}

    private static final class Place {
        final String uid;
        final String name;
        final Instant created;
        Standing standing = new Standing(false, false, false, Optional.empty());
        Instant shortSince = Instant.EPOCH;
        Instant leftQueue = Instant.EPOCH;
        Instant yielded = Instant.EPOCH;
        Hold.@Nullable Queued hold;

        Place(ObjectMeta job) {
            uid = job.getUid();
            name = job.getName();
            created = Instant.parse(job.getCreationTimestamp());
        }

        boolean starved() {
            return hold == null && standing.starved();
        }
    }

    private static final Comparator<Place> OLDEST_FIRST = Comparator.<Place, Instant>comparing(place -> place.created)
            .thenComparing(place -> place.name)
            .thenComparing(place -> place.uid);

    private final Map<String, NavigableSet<Place>> namespaces = new HashMap<>();

    /** Notes how a job stands, and says why it must wait, if it must. Each job asks about once a second. */
    synchronized Optional<Hold.Queued> ask(ObjectMeta job, Standing standing, Instant now) {
        NavigableSet<Place> line =
                namespaces.computeIfAbsent(job.getNamespace(), namespace -> new TreeSet<>(OLDEST_FIRST));
        Place newcomer = new Place(job);
        line.add(newcomer);
        Place place = line.tailSet(newcomer).first();
        if (place.standing.shortage().isEmpty()) {
            place.shortSince = now;
        }
        place.standing = standing;

        Optional<Place> starved =
                line.headSet(place).stream().filter(Place::starved).findFirst();
        if (place.hold != null) {
            place.hold = starved.map(Turns::behindStarved)
                    .or(() -> behindQueue(line, place, now))
                    .orElse(null);
            place.leftQueue = now;
        } else if (starved.isPresent() && !standing.hasPods()) {
            place.hold = behindStarved(starved.get());
        } else if (starved.isPresent() && mustYield(line, place, now)) {
            place.hold = behindStarved(starved.get());
            place.yielded = now;
        }
        return Optional.ofNullable(place.hold);
    }

    /** Forgets a job that has ended, or is suspended or deleted. */
    synchronized void leave(ObjectMeta job) {
        NavigableSet<Place> line = namespaces.get(job.getNamespace());
        if (line != null && line.remove(new Place(job)) && line.isEmpty()) {
            namespaces.remove(job.getNamespace());
        }
    }

    private static boolean mustYield(NavigableSet<Place> line, Place place, Instant now) {
        if (place.standing.shortage().isEmpty()) {
            return false;
        }
        if (!place.standing.hasRunTasks()) {
            return hasPassed(SHORT_PATIENCE, place.shortSince, now);
        }
        return hasPassed(PATIENCE, place.shortSince, now)
                && line.tailSet(place, false).stream()
                        .allMatch(younger -> !younger.starved() && hasPassed(BETWEEN_YIELDS, younger.yielded, now));
    }

    private static Hold.Queued behindStarved(Place older) {
        String shortage = older.standing.shortage().orElseThrow();
        boolean needsClaims = STORAGE_QUOTA.matcher(shortage).find();
        return new Hold.Queued("the older job " + older.name + " goes first, and waits: " + shortage, !needsClaims);
    }

    /**
     * Jobs leave the queue in order. One whose driver then finds no room holds the rest back, but only for a while:
     * that driver may fit nowhere, and its job has nothing that the others wait for.
     */
    private static Optional<Hold.Queued> behindQueue(NavigableSet<Place> line, Place place, Instant now) {
        return line.headSet(place).stream()
                .filter(older -> older.hold != null
                        || !hasPassed(older.standing.hasRunTasks() ? SHORT_PATIENCE : HEAD_START, older.leftQueue, now)
                        || (older.standing.shortage().isPresent() && !hasPassed(PATIENCE, older.shortSince, now)))
                .findFirst()
                .map(older -> new Hold.Queued(
                        "the older job " + older.name + " goes first"
                                + older.standing
                                        .shortage()
                                        .map(words -> ", and waits: " + words)
                                        .orElse(""),
                        true));
    }

    private static boolean hasPassed(Duration time, Instant since, Instant now) {
        return !now.isBefore(since.plus(time));
    }
}
