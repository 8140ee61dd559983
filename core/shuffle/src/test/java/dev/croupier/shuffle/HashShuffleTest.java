package dev.croupier.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.SizesRequest;
import dev.croupier.shuffle.fetch.FetchedSegments;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.fetch.VolumeFetch;
import dev.croupier.shuffle.format.BucketSizes;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import dev.croupier.shuffle.write.HashShuffleWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HashShuffleTest extends ShuffleFixture {
    @Test
    void bucketsArriveInTheOrderOfTheirMapsWhicheverVolumeHoldsThem() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 4, 4);
        List<MapLocation> outputs = List.of(
                volume("b")
                        .write(shuffle, 0, List.of(text(0, "0a"), text(2, "0c"), text(2, ""), text(2, "0c'")))
                        .getLocation(),
                volume("a")
                        .write(shuffle, 1, List.of(text(1, "1b"), text(2, "1c")))
                        .getLocation(),
                volume("b").write(shuffle, 2, List.of()).getLocation(),
                volume("b").write(shuffle, 3, List.of(text(2, "3c"))).getLocation());
        HashShuffleReader reader = reader(outputs);

        assertThat(texts(reader, shuffle, 2, 3)).containsExactly("0c", "", "0c'", "1c", "3c");
        assertThat(reader.bytes()).isEqualTo(9);
        assertThat(reader.sources())
                .containsExactly(
                        "volume a at " + volume("a").address(),
                        "volume b at " + volume("b").address());
        assertThat(texts(reader, shuffle, 0, 2)).containsExactly("0a", "1b");
        assertThat(texts(reader, shuffle, 3, 4)).isEmpty();
    }

    @Test
    void aBucketBelowTheLastStartsARunWhichComesAfterTheOneBefore() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 3);
        List<MapLocation> outputs = List.of(volume("a")
                .write(shuffle, 0, List.of(text(0, "0a"), text(2, "0c"), text(1, "1b"), text(2, "1c"), text(0, "2a")))
                .getLocation());

        assertThat(texts(reader(outputs), shuffle, 0, 1)).containsExactly("0a", "2a");
        assertThat(texts(reader(outputs), shuffle, 1, 3)).containsExactly("0c", "1b", "1c");
        assertThat(BucketSizes.of(
                                volume("a").files(),
                                SizesRequest.newBuilder()
                                        .setShuffle(shuffle.descriptor())
                                        .addAllOutputs(outputs)
                                        .build())
                        .getBucketBytesList())
                .containsExactly(20L, 10L, 20L);
    }

    @Test
    void segmentsOfAnySizeArriveWhole() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 1);
        int chunk = MapFile.CHUNK_BYTES;
        List<Volume.Segment> written = IntStream.of(chunk - 1, chunk, chunk + 1, 0, 20 << 20, 2 * chunk, 1)
                .mapToObj(length -> new Volume.Segment(0, noise(length)))
                .toList();
        MapStatus status = volume("a").write(shuffle, 0, written);

        assertThat(segments(reader(List.of(status.getLocation())), shuffle, 0, 1))
                .map(ByteBuffer::wrap)
                .isEqualTo(written.stream()
                        .map(segment -> ByteBuffer.wrap(segment.bytes()))
                        .toList());
        assertThat(status.getRecords()).isEqualTo(7);
        assertThat(status.getBytes()).isEqualTo(5L * chunk + (20 << 20) + 1);
    }

    @Test
    void aSegmentThatIsNotReadToItsEndIsSkipped() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 1);
        MapStatus status =
                volume("a").write(shuffle, 0, List.of(new Volume.Segment(0, noise(500_000)), text(0, "next")));

        try (ShuffleReader.Segments segments =
                reader(List.of(status.getLocation())).read(shuffle, 0, 1)) {
            var first = segments.next();
            assertThat(first.read()).isEqualTo(noise(500_000)[0] & 0xff);
            var second = segments.next();
            assertThat(first.read()).isEqualTo(-1);
            assertThat(second).hasContent("next");
        }
    }

    @Test
    void aBucketMayLieBeyondFourGibibytes() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 2);
        MapLocation output =
                MapLocation.newBuilder().setAttemptId("far").setVolumeId("a").build();
        long start = 5L << 30;
        byte[] data = "far away".getBytes(UTF_8);
        ByteBuffer tail = ByteBuffer.allocate(1000)
                .putInt(data.length | MapFile.STARTS_SEGMENT)
                .putInt(MapFile.chunkChecksum(start, true, data, data.length))
                .put(data);
        long index = start + tail.position();
        tail.put(MapFile.entries("far", index, new long[] {0, start, index, index, ~1}));
        try (FileChannel sparse = FileChannel.open(volume("a").file(shuffle, output), CREATE_NEW, WRITE)) {
            sparse.write(tail.put(new byte[MapFile.TRAILER_BYTES]).flip(), start);
        }

        assertThat(texts(reader(List.of(output)), shuffle, 1, 2)).containsExactly("far away");
    }

    @Test
    void openFilesAndConnectionsDoNotGrowWithTheBuckets() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 2, 2000);
        List<Volume.Segment> segments =
                IntStream.range(0, 2000).mapToObj(i -> text(i, "b" + i)).toList();
        List<MapLocation> outputs = List.of(
                volume("a").write(shuffle, 0, segments).getLocation(),
                volume("a").write(shuffle, 1, segments).getLocation());
        assertThat(volume("a").files().folder().toFile().list()).hasSize(2);
        assertThat(texts(reader(outputs), shuffle, 0, 2000)).hasSize(4000);
        long before = openFiles();

        for (int bucket = 0; bucket < 2000; bucket += 5) {
            assertThat(texts(reader(outputs), shuffle, bucket, bucket + 1)).containsExactly("b" + bucket, "b" + bucket);
        }

        assertThat(openFiles()).isLessThan(before + 20);
    }

    @Test
    void aServerSendsLittleMoreThanItsTaskHasRead() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 2, 1);
        List<MapLocation> outputs = List.of(
                volume("a")
                        .write(shuffle, 0, List.of(new Volume.Segment(0, new byte[32 << 20])))
                        .getLocation(),
                volume("a").write(shuffle, 1, List.of(text(0, "last"))).getLocation());
        HashShuffleReader reader = reader(outputs);
        ShuffleReader.Segments stalled = reader.read(shuffle, 0, 1);
        assertThat(stalled.next().read()).isZero();

        // A second fetch passes the first on the same connection, so the server has had the time to send it all.
        assertThat(segments(reader(outputs), shuffle, 0, 1)).hasSize(2);
        Files.delete(volume("a").file(shuffle, outputs.get(1)));

        assertThatIOException().isThrownBy(stalled::next);
        assertThat(reader.failure().orElseThrow().getOutputsList()).containsExactly(outputs.get(1));
    }

    @Test
    void anAbandonedFetchClosesItsFile() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 1);
        List<MapLocation> outputs = List.of(volume("a")
                .write(shuffle, 0, List.of(new Volume.Segment(0, new byte[16 << 20])))
                .getLocation());
        segments(reader(outputs), shuffle, 0, 1);
        long before = openFiles();

        for (int i = 0; i < 30; i++) {
            try (HashShuffleReader reader = reader(outputs)) {
                assertThat(reader.read(shuffle, 0, 1).next()).isNotNull();
            }
        }

        await().until(() -> openFiles() < before + 10);
    }

    @Test
    void manyVolumesAreReadAFewAtATimeAndStillInTheOrderOfTheMaps() throws IOException {
        int volumes = FetchedSegments.VOLUMES_AT_ONCE + 1;
        ShuffleHandle shuffle = new ShuffleHandle("s", 2 * volumes, 1);
        List<MapLocation> outputs = new ArrayList<>();
        for (int map = 0; map < shuffle.maps(); map++) {
            outputs.add(volume("v" + (10 + map % volumes))
                    .write(shuffle, map, List.of(text(0, "m" + map)))
                    .getLocation());
        }

        assertThat(texts(reader(outputs), shuffle, 0, 1))
                .isEqualTo(IntStream.range(0, shuffle.maps())
                        .mapToObj(map -> "m" + map)
                        .toList());

        List<String> called = new ArrayList<>();
        Function<String, ResolveVolumeReply> resolver = id -> {
            called.add(id);
            return resolve(id);
        };
        try (HashShuffleReader reader = reader(outputs, resolver, Duration.ofSeconds(30))) {
            assertThat(reader.read(shuffle, 0, 1).next()).hasContent("m0");
        }
        assertThat(called).hasSize(FetchedSegments.VOLUMES_AT_ONCE);
    }

    @Test
    void moreOutputsThanFitOneRequestAreAllFetched() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", VolumeFetch.OUTPUTS_PER_CALL + 2, 1);
        MapLocation empty = volume("a").write(shuffle, 0, List.of()).getLocation();
        List<MapLocation> outputs = new ArrayList<>(Collections.nCopies(shuffle.maps() - 3, empty));
        for (int map = outputs.size(); map < shuffle.maps(); map++) {
            outputs.add(
                    volume("a").write(shuffle, map, List.of(text(0, "m" + map))).getLocation());
        }

        assertThat(texts(reader(outputs), shuffle, 0, 1)).containsExactly("m19999", "m20000", "m20001");
    }

    @Test
    void theDigestFollowsTheContentsAndNotTheAttempt() throws IOException {
        ShuffleHandle shuffle = new ShuffleHandle("s", 1, 2);
        List<List<Volume.Segment>> contents = List.of(
                List.of(text(0, "ab")),
                List.of(text(1, "ab")),
                List.of(text(0, "ba")),
                List.of(text(0, "a"), text(0, "b")),
                List.of());
        List<Object> first = new ArrayList<>();
        List<Object> second = new ArrayList<>();
        for (List<Volume.Segment> segments : contents) {
            first.add(volume("a").write(shuffle, 0, segments).getDigest());
            second.add(volume("b").write(shuffle, 0, segments).getDigest());
        }

        assertThat(first).doesNotHaveDuplicates().isEqualTo(second);
    }

    @Test
    void aFailedAttemptLeavesNothing() throws IOException {
        ShuffleVolume volume = volume("a").files();
        InputStream segment = new ByteArrayInputStream(noise(4));

        try (HashShuffleWriter writer =
                new HashShuffleWriter(volume, new ShuffleHandle("s", 1, 2), 0, "attempt", "input")) {
            writer.addSegment(1, segment);
            assertThat(volume.file("s", 0, "attempt")).doesNotExist();
            assertThatIndexOutOfBoundsException().isThrownBy(() -> writer.addSegment(2, segment));
        }

        assertThat(volume.folder()).isEmptyDirectory();
    }

    @Test
    void discardingRemovesAWholeOutputOrWhatAKilledExecutorLeft() throws IOException {
        ShuffleVolume volume = volume("a").files();
        String whole = volume("a")
                .write(new ShuffleHandle("s", 1, 1), 0, List.of())
                .getLocation()
                .getAttemptId();
        Files.writeString(ShuffleVolume.unfinished(volume.file("s", 0, "killed")), "half");

        for (String attempt : List.of(whole, "killed", "never-written")) {
            volume.delete(DiscardedOutput.newBuilder()
                    .setShuffleId("s")
                    .setAttemptId(attempt)
                    .build());
        }

        assertThat(volume.folder()).isEmptyDirectory();
    }

    private static long openFiles() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }
}
