package dev.croupier.operator.queue;

import dev.croupier.coordinator.job.Hold;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Shortage;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The rule between the jobs of a namespace, without which their drivers could fill a quota and wait for executors for
 * ever. While a job is starved, no younger one starts, and the younger ones that stand still too give up their pods,
 * youngest first. The oldest never yields, so one job always gets through. A job that starves with no other in its way
 * may never fit, and is passed over: it keeps its pods and goes on trying, but holds nobody back.
 */
public final class Turns {
    /** How long a job may stand still before it yields, or starve by itself before it is passed over. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** How long a job that has run no task, and so has nothing to lose, may lack quota or room before it yields. */
    static final Duration SHORT_PATIENCE = Duration.ofSeconds(4);

    /** Enough for the room that one job gave up to be taken, before the next job gives up its own. */
    static final Duration BETWEEN_YIELDS = Duration.ofSeconds(10);

    /** How long a job that leaves the queue has to finish a task, before the next one may take the room that it needs. */
    static final Duration HEAD_START = Duration.ofSeconds(15);

    /** How long two jobs stay passed over together. Each may hold what the other lacks, so they then take turns anew. */
    static final Duration SECOND_CHANCE = Duration.ofMinutes(5);

    /**
     * How a job stands.
     *
     * @param shortage its obstacle, if it stands still for want of quota or room
     */
    public record Standing(Holdings holdings, boolean hasRunTasks, Activity activity, Optional<Blocked> shortage) {
        /** A job that lacks its driver and has nothing else is not starved: nobody can be waiting for it. */
        boolean starved() {
            return shortage.isPresent()
                    && (activity == Activity.WAITS_WITH_WORK || holdings.otherPods() || holdings.claims());
        }

        boolean lacksClaims() {
            return shortage.filter(blocked -> blocked.shortage() == Shortage.CLAIMS)
                    .isPresent();
        }
    }

    /** What a job has in the cluster, whether Pending or not. */
    public record Holdings(boolean driver, boolean otherPods, boolean claims) {
        static final Holdings NONE = new Holdings(false, false, false);

        boolean pods() {
            return driver || otherPods;
        }
    }

    public enum Activity {
        MOVES,
        /** Its {@code Running} condition is false. */
        WAITS,
        /** The same, and it has tasks for which no executor or server can be placed. */
        WAITS_WITH_WORK
    }

    private static final class Place {
        final String uid;
        final String name;
        final Instant created;
        Standing standing = new Standing(Holdings.NONE, false, Activity.MOVES, Optional.empty());
        Instant waitingSince = Instant.EPOCH;
        Instant aloneSince = Instant.EPOCH;

        @Nullable
        Instant passedOver;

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

        boolean goesFirst() {
            return starved() && passedOver == null;
        }
    }

    private static final Comparator<Place> OLDEST_FIRST = Comparator.<Place, Instant>comparing(place -> place.created)
            .thenComparing(place -> place.name)
            .thenComparing(place -> place.uid);

    private final Map<String, NavigableSet<Place>> namespaces = new HashMap<>();

    /** Notes how a job stands, and says why it must wait, if it must. Each job asks about once a second. */
    public synchronized Optional<Hold.Queued> ask(ObjectMeta job, Standing standing, Instant now) {
        NavigableSet<Place> line =
                namespaces.computeIfAbsent(job.getNamespace(), namespace -> new TreeSet<>(OLDEST_FIRST));
        Place newcomer = new Place(job);
        line.add(newcomer);
        Place place = line.tailSet(newcomer).first();
        if (place.standing.shortage().isEmpty()) {
            place.shortSince = now;
        }
        if (place.standing.activity() == Activity.MOVES || place.hold != null) {
            place.waitingSince = now;
        }
        if (!place.starved() || line.stream().anyMatch(other -> mayMakeRoom(other, place))) {
            place.aloneSince = now;
        }
        place.standing = standing;
        passOver(line, place, now);

        Optional<Place> starved =
                line.headSet(place).stream().filter(Place::goesFirst).findFirst();
        if (place.hold != null) {
            place.hold = starved.map(Turns::behindStarved)
                    .or(() -> behindQueue(line, place, now))
                    .orElse(null);
            place.leftQueue = now;
        } else if (starved.isPresent() && !standing.holdings().pods()) {
            place.hold = behindStarved(starved.get());
        } else if (starved.isPresent() && mustYield(line, place, now)) {
            place.hold = behindStarved(starved.get());
            place.yielded = now;
        }
        return Optional.ofNullable(place.hold);
    }

    /** Forgets a job that has ended, or is suspended or deleted. */
    public synchronized void leave(ObjectMeta job) {
        NavigableSet<Place> line = namespaces.get(job.getNamespace());
        if (line != null && line.remove(new Place(job)) && line.isEmpty()) {
            namespaces.remove(job.getNamespace());
        }
    }

    /** Whether the other job holds what the starved one lacks, and can be expected to finish or to yield. */
    private static boolean mayMakeRoom(Place other, Place starved) {
        int order = OLDEST_FIRST.compare(other, starved);
        Standing its = other.standing;
        boolean holds = its.holdings().pods() || (its.holdings().claims() && starved.standing.lacksClaims());
        boolean willStay =
                order < 0 && (other.passedOver != null || (its.activity() != Activity.MOVES && !its.starved()));
        return order != 0 && holds && !willStay;
    }

    private static void passOver(NavigableSet<Place> line, Place place, Instant now) {
        if (place.standing.activity() == Activity.MOVES || place.hold != null) {
            place.passedOver = null;
        } else if (place.passedOver == null) {
            if (place.starved() && hasPassed(PATIENCE, place.aloneSince, now)) {
                place.passedOver = now;
            }
        } else if (hasPassed(SECOND_CHANCE, place.passedOver, now)
                && line.headSet(place).stream().anyMatch(older -> older.passedOver != null)) {
            for (Place each : line) {
                each.passedOver = null;
                each.aloneSince = now;
            }
        }
    }

    private static boolean mustYield(NavigableSet<Place> line, Place place, Instant now) {
        if (place.standing.activity() == Activity.MOVES) {
            return false;
        }
        if (place.standing.shortage().isPresent() && !place.standing.hasRunTasks()) {
            return hasPassed(SHORT_PATIENCE, place.shortSince, now);
        }
        return hasPassed(PATIENCE, place.waitingSince, now)
                && line.tailSet(place, false).stream()
                        .allMatch(younger -> !younger.starved() && hasPassed(BETWEEN_YIELDS, younger.yielded, now));
    }

    private static Hold.Queued behindStarved(Place older) {
        String shortage = older.standing.shortage().orElseThrow().message();
        return new Hold.Queued(
                "the older job " + older.name + " goes first, and waits: " + shortage, !older.standing.lacksClaims());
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
                                        .map(blocked -> ", and waits: " + blocked.message())
                                        .orElse(""),
                        true));
    }

    private static boolean hasPassed(Duration time, Instant since, Instant now) {
        return !now.isBefore(since.plus(time));
    }
}
