package dev.croupier.coordinator;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.FailureReason;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.MapOutputId;
import dev.croupier.status.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's shuffle volumes, and the server of each. */
final class Volumes {
    /** Long enough for a server to be replaced, or for a node to reboot, before finished work is given up. */
    static final Duration RETIRE_AFTER = Duration.ofMinutes(2);

    static final int SERVER_CRASH_LIMIT = 5;

    /** At about 70 bytes each, far below the limit of a message. */
    private static final int DELETIONS_IN_A_REPLY = 10_000;

    private static final ResolveVolumeReply RETIRED =
            ResolveVolumeReply.newBuilder().setRetired(true).build();

    private final JobContext job;
    private final Ids ids;
    private final int limit;
    private final Map<String, Volume> volumes = new LinkedHashMap<>();

    /** Whether an executor has found no room. Another volume would then only be one more that needs a server. */
    private boolean crowded;

    private static final class Volume {
        final String id;
        final Restarts restarts;
        final Polls<ResolveVolumeReply> resolvers = new Polls<>();
        final Deque<MapOutputId> discarded = new ArrayDeque<>();
        Pod server;
        /** Null while it has no server that has called. */
        @Nullable
        String address;

        boolean holdsOutput;
        /** When it was last served, written to, or excused. */
        Instant lastUsable = Instant.EPOCH;
        /** When an executor last gave up waiting for room beside it, unless one has written to it since. */
        Instant lastCrowded = Instant.EPOCH;

        Volume(String id, Pod server) {
            this.id = id;
            this.server = server;
            restarts = new Restarts(
                    "the server of " + id, SERVER_CRASH_LIMIT, FailureReason.TASK_FAILED, UnaryOperator.identity());
        }
    }

    Volumes(JobContext job, Ids ids, int limit) {
        this.job = job;
        this.ids = ids;
        this.limit = limit;
    }

    boolean isEmpty() {
        return volumes.isEmpty();
    }

    boolean contains(String volumeId) {
        return volumes.containsKey(volumeId);
    }

    /** The volume for a new executor. Each is opened for its first executor, which decides its node. */
    String assign(ToLongFunction<String> executorsOn) {
        if (volumes.isEmpty() || (!crowded && volumes.size() < limit)) {
            Volume volume = new Volume(ids.next("shuffle"), new Pod(ids.next("server")));
            volumes.put(volume.id, volume);
            return volume.id;
        }
        String chosen = volumes.values().stream()
                .min(Comparator.<Volume, Instant>comparing(volume -> volume.lastCrowded)
                        .thenComparingLong(volume -> executorsOn.applyAsLong(volume.id)))
                .orElseThrow()
                .id;
        // To the back of the line, so that ties go round and no volume fills up alone.
        volumes.put(chosen, volumes.remove(chosen));
        return chosen;
    }

    /** Steers new executors away from a volume, if another is served. Says whether there is one. */
    boolean avoid(String volumeId) {
        Volume volume = volumes.get(volumeId);
        if (volume == null
                || volumes.values().stream().noneMatch(other -> !other.id.equals(volumeId) && other.address != null)) {
            return false;
        }
        crowded = true;
        volume.lastCrowded = job.now();
        return true;
    }

    void accepted(MapOutputId output) {
        Volume volume = volumes.get(output.volumeId());
        if (volume != null) {
            volume.holdsOutput = true;
            volume.lastUsable = job.now();
            volume.lastCrowded = Instant.EPOCH;
        }
    }

    void discard(MapOutputId output) {
        Volume volume = volumes.get(output.volumeId());
        if (volume != null) {
            volume.discarded.add(output);
        }
    }

    ServerHeartbeatReply heartbeat(ServerHeartbeat heartbeat) {
        ServerHeartbeatReply.Builder reply = ServerHeartbeatReply.newBuilder();
        Volume volume = volumes.get(heartbeat.getVolumeId());
        if (volume == null || !volume.server.id.equals(heartbeat.getServerId())) {
            return reply.setExit(true).build();
        }
        volume.server.heard(job.now());
        volume.lastUsable = job.now();
        volume.address = heartbeat.getAddress();
        volume.resolvers.answerAll(at(heartbeat.getAddress()));
        while (!volume.discarded.isEmpty() && reply.getDeleteCount() < DELETIONS_IN_A_REPLY) {
            MapOutputId output = volume.discarded.remove();
            reply.addDelete(DiscardedOutput.newBuilder()
                    .setShuffleId(output.shuffleId())
                    .setMapIndex(output.mapIndex())
                    .setAttemptId(output.attemptId()));
        }
        return reply.build();
    }

    void resolve(String volumeId, Reply<ResolveVolumeReply> reply) {
        Volume volume = volumes.get(volumeId);
        if (volume == null) {
            reply.send(RETIRED);
        } else if (volume.address == null) {
            volume.resolvers.add(reply, job.now());
        } else {
            reply.send(at(volume.address));
        }
    }

    /** Replaces servers that have ended, and retires volumes that are too long without one, or empty and stuck. */
    void supervise(ExecutorPool executors) {
        Instant now = job.now();
        for (Volume volume : List.copyOf(volumes.values())) {
            volume.resolvers.expire(ResolveVolumeReply.getDefaultInstance(), now);
            volume.server.ending(now).ifPresent(ended -> {
                volume.restarts.charge(ended).ifPresent(job::doom);
                volume.server = new Pod(ids.next("server"));
                volume.address = null;
            });
            if (awaitsItsTurn(volume.server) || executors.isWritingTo(volume.id)) {
                volume.lastUsable = now;
            }
            boolean useless = volume.holdsOutput
                    ? now.isAfter(volume.lastUsable.plus(RETIRE_AFTER))
                    : volume.server.blocked().isPresent() && executors.countOn(volume.id) == 0;
            if (useless) {
                volumes.remove(volume.id);
                volume.resolvers.answerAll(RETIRED);
                job.tell(new Event.VolumeLost(volume.id));
            }
        }
    }

    Stream<Pod> pods() {
        return volumes.values().stream().map(volume -> volume.server);
    }

    /** The servers that a reader needs. */
    Stream<Pod> serversOfOutputs() {
        return volumes.values().stream().filter(volume -> volume.holdsOutput).map(volume -> volume.server);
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

    /** Waiting for quota or a turn says nothing against the volume, and a new one would wait as well. */
    private static boolean awaitsItsTurn(Pod server) {
        return server.blocked()
                .filter(blocked ->
                        blocked.reason() == WaitReason.QUOTA_EXCEEDED || blocked.reason() == WaitReason.QUEUED)
                .isPresent();
    }

    private static ResolveVolumeReply at(String address) {
        return ResolveVolumeReply.newBuilder().setAddress(address).build();
    }
}
