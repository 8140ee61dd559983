package dev.croupier.coordinator;

import static java.util.Objects.requireNonNull;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.MapOutputId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's shuffle volumes: which to open, which to write to, and which to give up. */
final class Volumes {
    /** Long enough for a server to be replaced, or for a node to reboot, before finished work is given up. */
    static final Duration RETIRE_AFTER = Duration.ofMinutes(2);

    /** Each eviction follows a wasted attempt, so it frees a good part of the volume: one in this many. */
    private static final int EVICTED_PART = 4;

    private static final ResolveVolumeReply RETIRED =
            ResolveVolumeReply.newBuilder().setRetired(true).build();

    private final JobContext job;
    private final Ids ids;
    private final ShuffleJobSpec spec;
    private final Map<String, Volume> volumes = new LinkedHashMap<>();
    /** Whether an executor has found no room. Another volume would then only be one more that needs a server. */
    private boolean crowded;
    /** Those that were full with nothing in them, and then lost their server. They count towards the limit. */
    private int wasted;

    private boolean evictsLast;

    /** Whether an attempt has been accepted since the servers were last looked at. */
    private boolean progressed;

    Volumes(JobContext job, Ids ids, ShuffleJobSpec spec) {
        this.job = job;
        this.ids = ids;
        this.spec = spec;
    }

    void inherit(Inheritance.Volume found) {
        Volume volume =
                new Volume(found.id(), found.serverId().map(Pod::inherited).orElseGet(this::newServer), job.now());
        volume.placed = true;
        volume.holdsOutput = true;
        volume.owesInventory = true;
        volumes.put(volume.id, volume);
    }

    Optional<Volume> find(String volumeId) {
        return Optional.ofNullable(volumes.get(volumeId));
    }

    int count() {
        return volumes.size() + wasted;
    }

    boolean anyHasRoom() {
        return withRoom().findAny().isPresent();
    }

    /** Whether the job is known to shuffle, even if no runnable stage does. */
    boolean willBeNeeded() {
        return withOutputs().findAny().isPresent() || Workload.of(spec).isSureToShuffle();
    }

    /** The volume for a new executor, unless all are full. Each is opened for its first executor, which places it. */
    Optional<Volume> assign() {
        if (!anyHasRoom() && !(evictsLast && mayOpen())) {
            volumes.values().forEach(volume -> volume.full = !evictFrom(volume));
        }
        if (withRoom().count() < (crowded ? 1 : spec.shuffleVolumes()) && mayOpen()) {
            return Optional.of(open());
        }
        Optional<Volume> chosen = withRoom()
                .min(Comparator.comparing((Volume volume) -> volume.lastCrowded)
                        .thenComparing(volume -> volume.isInDoubt(job.now()))
                        .thenComparingInt(volume -> volume.executors));
        // To the back of the line, so that ties go round and no volume fills up alone.
        chosen.ifPresent(volume -> volumes.put(volume.id, requireNonNull(volumes.remove(volume.id))));
        return chosen;
    }

    /**
     * Steers new executors away from a volume that has no room beside it, and says whether they have anywhere else to go.
     * Once every volume has been tried it opens another, which can go to any node: but only one such at a time.
     */
    boolean avoid(Volume volume) {
        crowded = true;
        volume.lastCrowded = job.now();
        // One that is empty and stuck goes with its executors, so at the limit another may take its place.
        if (withRoom().allMatch(each -> each.placed && each.lastCrowded.isAfter(Instant.EPOCH))
                && (mayOpen() || (volume.isEmptyAndStuck() && !volume.full))) {
            open();
        }
        return withRoom()
                .anyMatch(
                        other -> !other.equals(volume) && (!other.placed ? volume.placed : other.isServed(job.now())));
    }

    /**
     * Has other volumes used before anything is evicted. An evicted map that comes out differently makes a program start
     * over, and the next run would evict it again.
     */
    void evictLast() {
        evictsLast = true;
    }

    /** An attempt has found its volume full. */
    void overflowed(Volume volume, String attemptId) {
        if (volume.recentWriters.contains(attemptId) && !volume.full && (evictsLast || !evictFrom(volume))) {
            volume.full = true;
            job.journal()
                    .notice("VolumeFull", "the shuffle volume " + volume.id + " is full, and takes no more output");
        }
    }

    void started(Attempt attempt) {
        volumeOf(attempt).ifPresent(volume -> {
            volume.recentWriters.add(attempt.id());
            volume.writers++;
        });
    }

    void closed(Decision.AttemptClosed closed) {
        Optional<Volume> written = volumeOf(closed.attempt());
        written.ifPresent(volume -> {
            volume.recentWriters.remove(closed.attempt().id());
            volume.writers--;
        });
        if (closed instanceof Decision.AttemptAccepted) {
            progressed = true;
            written.ifPresent(volume -> {
                volume.holdsOutput = true;
                volume.placed = true;
                volume.lastUsable = job.now();
                volume.lastCrowded = Instant.EPOCH;
            });
        }
    }

    void discard(MapOutputId output) {
        find(output.volumeId()).ifPresent(volume -> volume.discarded.add(output));
    }

    /** Offers the scheduler outputs that an earlier one had written, but for those that are about to be deleted. */
    void found(Volume volume, List<MapStatus> outputs) {
        job.tell(new Event.LeftoversFound(outputs.stream()
                .map(Messages::leftover)
                .filter(leftover -> leftover.output()
                        .filter(output ->
                                output.id().volumeId().equals(volume.id) && !volume.discarded.contains(output.id()))
                        .isPresent())
                .toList()));
    }

    ServerHeartbeatReply heartbeat(ServerHeartbeat heartbeat) {
        return served(heartbeat.getVolumeId(), heartbeat.getServerId())
                .map(volume -> volume.heartbeat(heartbeat.getAddress(), job.now()))
                .orElseGet(() -> ServerHeartbeatReply.newBuilder()
                        .setExit(true)
                        .setEmptyVolume(!volumes.containsKey(heartbeat.getVolumeId()))
                        .build());
    }

    void inventory(Inventory page) {
        served(page.getVolumeId(), page.getServerId())
                .filter(volume -> volume.owesInventory)
                .ifPresent(volume -> {
                    volume.inventoryBegun |= !page.getContinued();
                    volume.owesInventory = !(volume.inventoryBegun && page.getLast());
                    found(volume, page.getOutputsList());
                });
    }

    void resolve(String volumeId, Reply<ResolveVolumeReply> reply) {
        find(volumeId).ifPresentOrElse(volume -> volume.resolve(reply, job.now()), () -> reply.send(RETIRED));
    }

    /** Replaces servers that have ended, and retires volumes that are too long without one, or empty and stuck. */
    void supervise() {
        if (progressed) {
            progressed = false;
            volumes.values().forEach(volume -> volume.restarts.forgiveDisruptions());
        }
        Instant now = job.now();
        for (Volume volume : List.copyOf(volumes.values())) {
            volume.resolvers.expire(ResolveVolumeReply.getDefaultInstance(), now);
            volume.server.ending(now).or(volume.server::stopping).ifPresent(ended -> {
                job.journal().podLost();
                volume.restarts.charge(ended).ifPresent(job::doom);
                volume.replaceServer(newServer());
            });
            // A server is not started before its volume has a place.
            volume.placed |= volume.server.blocked().isPresent();
            if (Volume.awaitsItsTurn(volume.server) || volume.writers > 0) {
                volume.lastUsable = now;
            }
            if (volume.holdsOutput && now.isAfter(volume.lastUsable.plus(RETIRE_AFTER))) {
                lose(volume.id, "has had no server for " + RETIRE_AFTER.toSeconds() + " s");
            } else if (volume.isEmptyAndStuck() && volume.executors == 0) {
                wasted += volume.full ? 1 : 0;
                retire(volume);
            }
        }
    }

    void retireUnused() {
        for (Volume volume : List.copyOf(volumes.values())) {
            if (!volume.holdsOutput && !volume.full && volume.executors == 0) {
                retire(volume);
            }
        }
    }

    void lose(String volumeId, String how) {
        find(volumeId).ifPresent(volume -> {
            job.journal()
                    .volumeLost("the shuffle volume " + volumeId + " " + how
                            + ": what is needed of it will be computed again");
            retire(volume);
        });
    }

    /** Lets the servers go, and names the next ones. */
    void dismissServers() {
        volumes.values().forEach(volume -> volume.replaceServer(newServer()));
    }

    /** While a job is held, no volume is late for want of a server. */
    void rest(boolean keep) {
        for (Volume volume : List.copyOf(volumes.values())) {
            volume.lastUsable = job.now();
            if (!keep || !volume.holdsOutput) {
                retire(volume);
            }
        }
    }

    Stream<Pod> pods() {
        return volumes.values().stream().map(volume -> volume.server);
    }

    Stream<Pod> serversOwingInventory() {
        return volumes.values().stream().filter(volume -> volume.owesInventory).map(volume -> volume.server);
    }

    /** Those that a reader needs. */
    Stream<Volume> withOutputs() {
        return volumes.values().stream().filter(volume -> volume.holdsOutput);
    }

    boolean allOutputsAreServed() {
        return withOutputs().allMatch(volume -> volume.isServed(job.now()));
    }

    Optional<Blocked> blocked() {
        return pods().flatMap(server -> server.blocked().stream()).findFirst();
    }

    List<Wanted.Volume> wanted() {
        return volumes.values().stream()
                .map(volume -> new Wanted.Volume(volume.id, volume.server.id))
                .sorted(Comparator.comparing(Wanted.Volume::id))
                .toList();
    }

    void releaseAll() {
        volumes.values().forEach(volume -> volume.resolvers.answerAll(RETIRED));
        volumes.clear();
    }

    private Optional<Volume> served(String volumeId, String serverId) {
        return find(volumeId).filter(volume -> volume.server.id.equals(serverId));
    }

    private Optional<Volume> volumeOf(Attempt attempt) {
        return attempt.output().flatMap(output -> find(output.volumeId()));
    }

    private Stream<Volume> withRoom() {
        return volumes.values().stream().filter(volume -> !volume.full);
    }

    /** Even a job with one executor gets a second chance. */
    private boolean mayOpen() {
        return count() < Math.max(job.maxExecutors(), spec.shuffleVolumes() + 1);
    }

    private Volume open() {
        Volume volume = new Volume(ids.next("shuffle"), newServer(), job.now());
        volumes.put(volume.id, volume);
        return volume;
    }

    private Pod newServer() {
        return new Pod(ids.next("server"));
    }

    /** Says whether there was anything to evict. */
    private boolean evictFrom(Volume volume) {
        int before = volume.discarded.size();
        job.tell(new Event.RoomNeeded(volume.id, spec.shuffleVolumeBytes() / EVICTED_PART));
        int evicted = volume.discarded.size() - before;
        if (evicted > 0) {
            volume.clearing = true;
            volume.recentWriters.clear();
            job.journal()
                    .notice(
                            "ShufflesEvicted",
                            "the shuffle volume " + volume.id + " is full: deleting " + evicted
                                    + " map outputs that no unfinished stage reads");
        }
        return evicted > 0;
    }

    private void retire(Volume volume) {
        volumes.remove(volume.id);
        volume.resolvers.answerAll(RETIRED);
        job.tell(new Event.VolumeLost(volume.id));
    }
}
