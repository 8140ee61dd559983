package dev.croupier.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.FetchReply;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ShuffleServiceGrpc;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Peers;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.fetch.VolumeServers;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FetchFailureTest extends ShuffleFixture {
    private static final ShuffleHandle ONE_MAP = new ShuffleHandle("s", 1, 1);
    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void aFileCutOrChangedAtAnyByteIsLost() throws IOException {
        MapLocation output = volume("a")
                .write(ONE_MAP, 0, List.of(text(0, "one"), text(0, "two")))
                .getLocation();
        Path file = volume("a").file(ONE_MAP, output);
        byte[] sound = Files.readAllBytes(file);

        for (int i = 0; i < sound.length; i++) {
            Files.write(file, Arrays.copyOf(sound, i));
            assertLost(ONE_MAP, List.of(output), output);
        }
        for (int i = 0; i < sound.length - MapFile.TRAILER_BYTES; i++) {
            for (int bit : new int[] {0x01, 0x80}) {
                byte[] changed = sound.clone();
                changed[i] = (byte) (changed[i] ^ bit);
                Files.write(file, changed);
                assertLost(ONE_MAP, List.of(output), output);
            }
        }
        Files.write(file, new byte[sound.length]);
        assertLost(ONE_MAP, List.of(output), output);
    }

    @Test
    void everyOutputThatTheServerCanSeeIsLostIsNamedAtOnce() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 5, 1);
        List<MapLocation> outputs = new ArrayList<>();
        for (int map = 0; map < shuffle.maps(); map++) {
            outputs.add(
                    volume("a").write(shuffle, map, List.of(text(0, "m" + map))).getLocation());
        }
        Files.write(volume("a").file(shuffle, outputs.get(1)), new byte[0]);
        Files.delete(volume("a").file(shuffle, outputs.get(2)));
        Files.copy(
                volume("a").file(shuffle, outputs.get(3)),
                volume("a").file(shuffle, outputs.get(4)),
                StandardCopyOption.REPLACE_EXISTING);

        assertLost(shuffle, outputs, outputs.get(1), outputs.get(2), outputs.get(4));
    }

    @Test
    void noByteOfADamagedChunkIsHandedOn() throws IOException {
        MapLocation output = volume("a")
                .write(ONE_MAP, 0, List.of(new Volume.Segment(0, noise(3 * MapFile.CHUNK_BYTES))))
                .getLocation();
        Path file = volume("a").file(ONE_MAP, output);
        byte[] bytes = Files.readAllBytes(file);
        bytes[2 * MapFile.CHUNK_BYTES]++;
        Files.write(file, bytes);
        ByteArrayOutputStream seen = new ByteArrayOutputStream();

        try (HashShuffleReader reader = reader(List.of(output))) {
            InputStream segment = reader.read(ONE_MAP, 0, 1).next();
            assertThatIOException().isThrownBy(() -> segment.transferTo(seen));
        }

        assertThat(seen.size()).isEqualTo(MapFile.CHUNK_BYTES);
    }

    @Test
    void aBrokenStreamGoesOnAtTheVolumesNextServer() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 3, 1);
        byte[] large = noise(24 << 20);
        List<MapLocation> outputs = List.of(
                volume("a").write(shuffle, 0, List.of(text(0, "first"))).getLocation(),
                volume("a")
                        .write(shuffle, 1, List.of(new Volume.Segment(0, large)))
                        .getLocation(),
                volume("a").write(shuffle, 2, List.of(text(0, "last"))).getLocation());
        HashShuffleReader reader = reader(outputs);
        ByteArrayOutputStream seen = new ByteArrayOutputStream();

        try (ShuffleReader.Segments segments = reader.read(shuffle, 0, 1)) {
            assertThat(segments.next()).hasContent("first");
            InputStream second = segments.next();
            seen.write(second.readNBytes(1_000_000));
            volume("a").replaceServer();
            second.transferTo(seen);
            assertThat(segments.next()).hasContent("last");
            assertThat(segments.next()).isNull();
        }

        assertThat(Arrays.equals(seen.toByteArray(), large)).isTrue();
        assertThat(reader.sources())
                .containsExactly("volume a at " + volume("a").address());
    }

    @Test
    void theServerOfAnotherVolumeOrJobLosesNothing() throws IOException {
        MapLocation output =
                volume("a").write(ONE_MAP, 0, List.of(text(0, "rows"))).getLocation();
        try (Volume stranger = new Volume(folder.resolve("other"), "a", new JobIdentity("other job", "token"))) {
            Iterator<ResolveVolumeReply> answers = List.of(
                            at(volume("b").address()),
                            ResolveVolumeReply.getDefaultInstance(),
                            at(stranger.address()),
                            at(volume("a").address()))
                    .iterator();

            assertThat(texts(reader(List.of(output), id -> answers.next(), LONG), ONE_MAP, 0, 1))
                    .containsExactly("rows");
        }
    }

    @Test
    void aSilentServerOrARetiredVolumeIsUnreachable() throws IOException {
        MapLocation output =
                volume("a").write(ONE_MAP, 0, List.of(text(0, "rows"))).getLocation();
        Server silent = Transport.serve(Address.LOOPBACK, JOB, new ShuffleServiceGrpc.ShuffleServiceImplBase() {
            @Override
            public void fetch(FetchRequest request, StreamObserver<FetchReply> replies) {}
        });
        try {
            String address = Address.LOOPBACK.withPort(silent.getPort()).toString();
            assertUnreachable(reader(List.of(output), id -> at(address), Duration.ofMillis(20)), "does not answer");
        } finally {
            silent.shutdownNow();
        }
        ResolveVolumeReply retired =
                ResolveVolumeReply.newBuilder().setRetired(true).build();
        assertUnreachable(reader(List.of(output), id -> retired, LONG), "volume a is lost");
    }

    @Test
    void aFetchNeedsTheJobsTokenAndCannotNameAPath() throws IOException {
        MapLocation output =
                volume("a").write(ONE_MAP, 0, List.of(text(0, "rows"))).getLocation();
        String address = volume("a").address();
        MapLocation outside = output.toBuilder().setAttemptId("x/../../segment").build();

        try (Peers guessing = new Peers(new JobIdentity(JOB.uid(), "wrong"))) {
            assertUnreachable(impatient(guessing, address, output), "UNAUTHENTICATED");
        }
        assertUnreachable(impatient(peers, address, outside), "INVALID_ARGUMENT");
    }

    /** Waits for an answer, but gives up at the first refusal. */
    private static HashShuffleReader impatient(Peers peers, String address, MapLocation output) {
        return new HashShuffleReader(
                new VolumeServers(id -> at(address), Optional.empty(), peers, LONG, Duration.ZERO),
                shuffle -> List.of(output));
    }

    private void assertLost(ShuffleHandle shuffle, List<MapLocation> outputs, MapLocation... lost) {
        HashShuffleReader reader = reader(outputs);
        assertThatIOException().isThrownBy(() -> segments(reader, shuffle, 0, 1));
        FetchFailure failure = reader.failure().orElseThrow();
        assertThat(failure.getKind()).isEqualTo(FetchFailure.Kind.MISSING_OR_CORRUPT);
        assertThat(failure.getOutputsList()).containsExactly(lost);
    }

    private static void assertUnreachable(HashShuffleReader reader, String cause) {
        assertThatIOException()
                .isThrownBy(() -> segments(reader, ONE_MAP, 0, 1))
                .withMessageContaining(cause);
        FetchFailure failure = reader.failure().orElseThrow();
        assertThat(failure.getKind()).isEqualTo(FetchFailure.Kind.UNREACHABLE);
        assertThat(failure.getOutputsList()).isEmpty();
    }
}
