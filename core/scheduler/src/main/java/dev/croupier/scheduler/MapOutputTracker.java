package dev.croupier.scheduler;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The accepted output of each map, and each shuffle's version. It holds one entry for a map, and none for a bucket. */
public final class MapOutputTracker {
    private static final int VERSION_BYTES = 16;

    private final Map<String, Outputs> shuffles = new LinkedHashMap<>();

    private static final class Outputs {
        final @Nullable MapStatus[] statuses;
        /** A lost output keeps its digest, which tells whether its replacement differs. */
        final @Nullable String[] digests;
        /** Null while any output is missing. */
        @Nullable
        ShuffleVersion version;

        @Nullable
        String lastVersion;

        /** The outputs of that version, which all its readers share. */
        List<MapStatus> sealed = List.of();

        Outputs(int maps) {
            statuses = new MapStatus[maps];
            digests = new String[maps];
        }
    }

    MapOutputTracker() {}

    /** Each map's output, in order, unless the shuffle has changed since {@code version}. */
    public Optional<List<MapStatus>> outputs(ShuffleVersion version) {
        return Optional.ofNullable(shuffles.get(version.shuffleId()))
                .filter(outputs -> version.equals(outputs.version))
                .map(outputs -> outputs.sealed);
    }

    void register(ShuffleSpec shuffle) {
        shuffles.put(shuffle.id(), new Outputs(shuffle.maps()));
    }

    /** Records an output, and says whether it differs from a lost one that it replaces. */
    boolean accept(MapStatus status) {
        Outputs outputs = of(status.id().shuffleId());
        int map = status.id().mapIndex();
        String previous = outputs.digests[map];
        outputs.statuses[map] = status;
        outputs.digests[map] = status.digest();
        return previous != null && !previous.equals(status.digest());
    }

    /** Gives a version to a shuffle whose outputs all exist, and were computed from {@code inputs}. */
    void seal(String shuffleId, List<ShuffleVersion> inputs) {
        Outputs outputs = of(shuffleId);
        List<MapStatus> all = present(outputs).toList();
        Invariants.check(all.size() == outputs.statuses.length, "a shuffle is sealed with an output missing");
        String contents = Hashes.hex(
                Stream.concat(
                        inputs.stream().map(ShuffleVersion::version),
                        all.stream().map(MapStatus::digest)),
                VERSION_BYTES);
        byte[] attempts = Hashes.of(all.stream().map(status -> status.id().attemptId()));
        outputs.version = new ShuffleVersion(
                shuffleId, contents, ByteBuffer.wrap(attempts).getLong());
        outputs.lastVersion = contents;
        outputs.sealed = all;
    }

    /** The version that a shuffle's readers have read, even if some of its outputs have been lost since. */
    String lastVersion(String shuffleId) {
        return requireNonNull(of(shuffleId).lastVersion, "a shuffle was read before it was complete");
    }

    ShuffleVersion version(String shuffleId) {
        return requireNonNull(of(shuffleId).version, "an incomplete shuffle has no version");
    }

    /** Whether this very output is the one that counts. The id comes from a pod, and may be anything. */
    boolean holds(MapOutputId id) {
        Outputs outputs = shuffles.get(id.shuffleId());
        if (outputs == null || id.mapIndex() < 0 || id.mapIndex() >= outputs.statuses.length) {
            return false;
        }
        MapStatus status = outputs.statuses[id.mapIndex()];
        return status != null && status.id().equals(id);
    }

    MapStatus remove(MapOutputId id) {
        Outputs outputs = of(id.shuffleId());
        MapStatus removed = requireNonNull(outputs.statuses[id.mapIndex()]);
        outputs.statuses[id.mapIndex()] = null;
        outputs.version = null;
        outputs.sealed = List.of();
        return removed;
    }

    /** Forgets a shuffle's outputs and their digests, and returns those that were there. */
    List<MapOutputId> clear(ShuffleSpec shuffle) {
        List<MapOutputId> dropped = present(of(shuffle.id())).map(MapStatus::id).toList();
        register(shuffle);
        return dropped;
    }

    List<MapOutputId> onVolume(String volumeId) {
        return shuffles.keySet().stream()
                .flatMap(shuffleId -> onVolume(shuffleId, volumeId).stream())
                .map(MapStatus::id)
                .toList();
    }

    List<MapStatus> onVolume(String shuffleId, String volumeId) {
        return present(of(shuffleId))
                .filter(status -> status.id().volumeId().equals(volumeId))
                .toList();
    }

    private Outputs of(String shuffleId) {
        return requireNonNull(shuffles.get(shuffleId), shuffleId);
    }

    private static Stream<MapStatus> present(Outputs outputs) {
        return Arrays.stream(outputs.statuses).filter(Objects::nonNull);
    }
}
