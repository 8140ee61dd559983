package dev.croupier.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.croupier.proto.MapLocation;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.VolumeServers;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MountedFetchTest extends ShuffleFixture {
    private static final ShuffleHandle SHUFFLE = new ShuffleHandle("s", 3, 2);
    private static final byte[] LARGE = noise(3 * MapFile.CHUNK_BYTES - 1);
    private static final byte[] MIDDLING = noise(MapFile.CHUNK_BYTES / 2);
    private static final byte[] SMALL = noise(5);

    private List<MapLocation> outputs;
    private Map<String, String> addresses;

    @BeforeEach
    void write() throws IOException {
        outputs = List.of(write("a", 0, SMALL, MIDDLING, MIDDLING), write("b", 1, SMALL), write("a", 2, LARGE, SMALL));
        addresses = Map.of("a", volume("a").address(), "b", volume("b").address());
    }

    @Test
    void aMountedVolumeNeedsNoServer() throws IOException {
        volume("a").close();

        assertWhole(mounting(volume("a").files()));
    }

    @Test
    void whatCannotBeReadThroughTheMountComesFromTheServer() throws IOException {
        ShuffleVolume stale = new ShuffleVolume("a", Files.createDirectory(folder.resolve("stale")));
        Files.copy(file(0), stale.folder().resolve(file(0).getFileName()));
        assertWhole(mounting(stale));

        byte[] bytes = Files.readAllBytes(file(2));
        int secondHeader = MapFile.HEADER_BYTES + MapFile.CHUNK_BYTES;
        bytes[secondHeader] = Byte.MAX_VALUE;
        Files.write(stale.folder().resolve(file(2).getFileName()), bytes);
        assertWhole(mounting(stale));
    }

    @Test
    void aMissingOrDamagedOutputIsLost() throws IOException {
        byte[] bytes = Files.readAllBytes(file(2));
        bytes[2 * MapFile.CHUNK_BYTES]++;
        Files.write(file(2), bytes);
        assertLost(outputs.get(2));

        Files.delete(file(0));
        assertLost(outputs.get(0));
    }

    private void assertLost(MapLocation output) throws IOException {
        HashShuffleReader reader = mounting(volume("a").files());
        assertThatIOException().isThrownBy(() -> segments(reader, SHUFFLE, 1, 2));
        assertThat(reader.failure().orElseThrow().getOutputsList()).containsExactly(output);
    }

    private static void assertWhole(HashShuffleReader reader) throws IOException {
        assertThat(segments(reader, SHUFFLE, 1, 2)).containsExactly(SMALL, MIDDLING, MIDDLING, SMALL, LARGE, SMALL);
    }

    private HashShuffleReader mounting(ShuffleVolume mounted) {
        VolumeServers servers = new VolumeServers(
                id -> at(addresses.get(id)), Optional.of(mounted), peers, Duration.ofSeconds(30), Duration.ZERO);
        return new HashShuffleReader(servers, shuffle -> outputs);
    }

    private MapLocation write(String volume, int map, byte[]... segments) throws IOException {
        return volume(volume)
                .write(
                        SHUFFLE,
                        map,
                        Arrays.stream(segments)
                                .map(bytes -> new Volume.Segment(1, bytes))
                                .toList())
                .getLocation();
    }

    private Path file(int map) throws IOException {
        return volume("a").file(SHUFFLE, outputs.get(map));
    }
}
