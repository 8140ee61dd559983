package dev.croupier.coordinator;

import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.FailureReason;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.MapOutputId;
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

    private static final class Volume {
        final String id;
        final Restarts restarts;
        final Polls<ResolveVolumeReply> resolvers = new Polls<>();
        final Deque<MapOutputId> discarded = new ArrayDeque<>();
        Pod server;
        /** Null while it has no server that has called. */
        @Nullable
        String address;
        /** Null until it has had a server: one that still waits for room has lost nothing. */
        @Nullable
        Instant lastServed;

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
        if (volumes.size() < limit) {
            Volume volume = new Volume(ids.next("shuffle"), new Pod(ids.next("server")));
            volumes.put(volume.id, volume);
            return volume.id;
        }
        String chosen = volumes.keySet().stream()
                .min(Comparator.comparingLong(executorsOn))
                .orElseThrow();
        // To the back of the line, so that ties go round and no volume fills up alone.
        volumes.put(chosen, volumes.remove(chosen));
        return chosen;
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
        volume.lastServed = job.now();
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

    /** Replaces servers that have ended, and retires volumes that have been without one for too long. */
    void supervise() {
        Instant now = job.now();
        for (Volume volume : List.copyOf(volumes.values())) {
            volume.resolvers.expire(ResolveVolumeReply.getDefaultInstance(), now);
            volume.server.ending(now).ifPresent(ended -> {
                volume.restarts.charge(ended).ifPresent(job::doom);
                volume.server = new Pod(ids.next("server"));
                volume.address = null;
            });
            if (volume.lastServed != null && now.isAfter(volume.lastServed.plus(RETIRE_AFTER))) {
                volumes.remove(volume.id);
                volume.resolvers.answerAll(RETIRED);
                job.tell(new Event.VolumeLost(volume.id));
            }
        }
    }

    Stream<Pod> pods() {
        return volumes.values().stream().map(volume -> volume.server);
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

    private static ResolveVolumeReply at(String address) {
        return ResolveVolumeReply.newBuilder().setAddress(address).build();
    }
}
