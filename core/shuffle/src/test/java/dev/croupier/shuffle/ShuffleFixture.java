package dev.croupier.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Peers;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.fetch.VolumeServers;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** One job's volumes, and readers that reach them over gRPC. */
abstract class ShuffleFixture {
    static final JobIdentity JOB = new JobIdentity("job", "token");

    @TempDir
    Path folder;

    final Peers peers = new Peers(JOB);
    private final Map<String, Volume> volumes = new HashMap<>();

    @AfterEach
    void stopServers() {
        peers.close();
        volumes.values().forEach(Volume::close);
    }

    Volume volume(String id) throws IOException {
        if (!volumes.containsKey(id)) {
            volumes.put(id, new Volume(folder, id, JOB));
        }
        return volumes.get(id);
    }

    HashShuffleReader reader(List<MapLocation> outputs) {
        return reader(outputs, this::resolve, Duration.ofSeconds(30));
    }

    HashShuffleReader reader(
            List<MapLocation> outputs, Function<String, ResolveVolumeReply> resolver, Duration patience) {
        return new HashShuffleReader(
                new VolumeServers(resolver, Optional.empty(), peers, patience, patience), shuffle -> outputs);
    }

    ResolveVolumeReply resolve(String volumeId) {
        return at(volumes.get(volumeId).address());
    }

    static ResolveVolumeReply at(String address) {
        return ResolveVolumeReply.newBuilder().setAddress(address).build();
    }

    static Volume.Segment text(int bucket, String text) {
        return new Volume.Segment(bucket, text.getBytes(UTF_8));
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static List<byte[]> segments(ShuffleReader reader, ShuffleHandle shuffle, int from, int to) throws IOException {
        List<byte[]> all = new ArrayList<>();
        try (ShuffleReader.Segments segments = reader.read(shuffle, from, to)) {
            for (InputStream segment = segments.next(); segment != null; segment = segments.next()) {
                all.add(segment.readAllBytes());
            }
        }
        return all;
    }

    static List<String> texts(ShuffleReader reader, ShuffleHandle shuffle, int from, int to) throws IOException {
        return segments(reader, shuffle, from, to).stream()
                .map(bytes -> new String(bytes, UTF_8))
                .toList();
    }
}
