package dev.croupier.simulator;

import dev.croupier.proto.Chunk;
import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.ShuffleVersion;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Reads an attempt's input: asks where each shuffle's outputs are, and fetches them one after another. */
final class Reader {
    private static final long PATIENCE_MILLIS = 30_000;

    private record Segment(String shuffleId, MapLocation location) {}

    private final AttemptModel attempt;
    private final Stage stage;
    private final ExecutorModel executor;
    private final World world;
    private final Consumer<Value> onRead;
    private final Deque<Segment> segments = new ArrayDeque<>();
    private Value read;
    private int fruitlessMillis;

    Reader(AttemptModel attempt, Stage stage, ExecutorModel executor, Consumer<Value> onRead) {
        this.attempt = attempt;
        this.stage = stage;
        this.executor = executor;
        this.onRead = onRead;
        world = executor.world;
        read = Value.nothing(world.program);
    }

    void locate(List<ShuffleVersion> inputs) {
        if (inputs.isEmpty()) {
            fetch();
            return;
        }
        ShuffleVersion input = inputs.get(0);
        MapOutputs known = executor.locations.get(input);
        if (known != null) {
            known.getLocationsList().forEach(location -> plan(new Segment(input.getShuffleId(), location)));
            locate(inputs.subList(1, inputs.size()));
            return;
        }
        new Call<Chunk>(executor, (operator, reply) -> operator.coordinator.executors.getMapOutputs(input, reply))
                .witnessedBy((operator, chunk) ->
                        world.consistency.located(operator, input, Chunked.parse(MapOutputs.parser(), chunk)))
                .onRefusal(code -> {
                    world.mark(Mark.INPUT_OUTDATED);
                    fail(input.getShuffleId(), "its input has changed", List.of());
                })
                .send(chunk -> {
                    executor.locations.put(input, Chunked.parse(MapOutputs.parser(), chunk));
                    locate(inputs);
                });
    }

    /** An output outside the task's slice is never fetched, so its loss goes unseen. Yet the task belongs to its version. */
    private void plan(Segment segment) {
        MapLocation location = segment.location();
        if (stage.reads(attempt.task.getPartition(), segment.shuffleId(), location.getMapIndex())) {
            segments.add(segment);
        } else {
            world.mark(Mark.SLICE_READ);
            add(world.consistency.output(location.getAttemptId()).value.unread());
        }
    }

    private void add(Value value) {
        read = world.consistency.combine(read, value, () -> "the input of " + Output.label(attempt.task));
    }

    private void fetch() {
        if (attempt.hasEnded()) {
            return;
        }
        if (segments.isEmpty()) {
            onRead.accept(read);
            return;
        }
        Segment next = segments.element();
        String volumeId = next.location().getVolumeId();
        String address = executor.servers.get(volumeId);
        Pod server = address == null ? null : world.cluster.pods.get(address);
        if (server == null) {
            resolve(next);
        } else if (server.isReachable() && !executor.isCutOff() && server.disk.id.equals(volumeId)) {
            fetchFrom(server.disk, next);
        } else if (fruitlessMillis < PATIENCE_MILLIS) {
            int pause = world.dice.between(1_000, 10_000);
            fruitlessMillis += pause;
            executor.servers.remove(volumeId);
            executor.after(pause, this::fetch);
        } else {
            world.mark(Mark.SERVER_UNREACHABLE);
            fail(next.shuffleId(), address + " does not answer", List.of());
        }
    }

    private void resolve(Segment segment) {
        String volumeId = segment.location().getVolumeId();
        ResolveVolumeRequest request =
                ResolveVolumeRequest.newBuilder().setVolumeId(volumeId).build();
        new Call<ResolveVolumeReply>(
                        executor, (operator, reply) -> operator.coordinator.volumes.resolveVolume(request, reply))
                .send(reply -> {
                    if (reply.getRetired()) {
                        fail(segment.shuffleId(), volumeId + " is retired", List.of());
                        return;
                    }
                    if (!reply.getAddress().isEmpty()) {
                        executor.servers.put(volumeId, reply.getAddress());
                    }
                    fetch();
                });
    }

    /** A server names all the missing outputs of a call at once, where damage shows in one chunk. */
    private void fetchFrom(Disk disk, Segment segment) {
        List<Segment> call = segments.stream()
                .filter(each -> each.shuffleId().equals(segment.shuffleId())
                        && each.location().getVolumeId().equals(disk.id))
                .toList();
        List<MapLocation> lost = call.stream()
                .map(Segment::location)
                .filter(location -> !disk.canServe(location.getAttemptId()))
                .toList();
        if (!lost.isEmpty()) {
            world.mark(Mark.OUTPUT_FOUND_MISSING);
            boolean damaged = disk.files.containsKey(lost.get(0).getAttemptId());
            fail(segment.shuffleId(), "missing or damaged", damaged ? lost.subList(0, 1) : lost);
            return;
        }
        for (Segment each : call) {
            add(disk.files.get(each.location().getAttemptId()).value);
            segments.remove(each);
        }
        fruitlessMillis = 0;
        executor.after(world.dice.between(1, 200), this::fetch);
    }

    private void fail(String shuffleId, String message, List<MapLocation> lost) {
        FetchFailure failure = FetchFailure.newBuilder()
                .setKind(lost.isEmpty() ? FetchFailure.Kind.UNREACHABLE : FetchFailure.Kind.MISSING_OR_CORRUPT)
                .setShuffleId(shuffleId)
                .addAllOutputs(lost)
                .setMessage(message)
                .build();
        attempt.end("cannot read " + shuffleId + ": " + message, report -> report.setFetchFailure(failure));
    }
}
