package dev.croupier.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.MapLocation;
import dev.croupier.shuffle.fetch.FetchedSegments;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.format.MergedFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** These servers merge before they answer. */
class MergingTest extends ShuffleFixture {
    private static final ShuffleHandle SHUFFLE = new ShuffleHandle("s", 80, 128);
    private static final int HOT = 100;

    private final List<MapLocation> outputs = new ArrayList<>();

    @BeforeEach
    void write() throws IOException {
        for (int map = 0; map < SHUFFLE.maps(); map++) {
            outputs.add(write(map, ""));
        }
    }

    @Test
    void aFetchGetsTheSameSegmentsWithoutReadingAnyMapFile() throws IOException {
        assertRead(0, 1);
        assertThat(mergedFiles()).hasSize(2);

        for (MapLocation output : outputs) {
            Files.delete(volume("a").file(SHUFFLE, output));
        }

        assertRead(7, 8);
        assertRead(3, 60);
        assertRead(HOT + 1, 128);
    }

    @Test
    void aLargeBucketIsReadFromTheMapFiles() throws IOException {
        assertThat(segments(reader(outputs), SHUFFLE, HOT - 1, HOT + 1))
                .hasSize(expected(HOT - 1, HOT + 1).size() + 1)
                .anyMatch(segment -> segment.length == MergedFile.MOST_READ_BYTES);
        assertThat(mergedFiles()).allMatch(file -> file.toFile().length() < MergedFile.MOST_READ_BYTES);
    }

    @Test
    void aMergedFileThatIsCutOrDamagedCostsNoOutput() throws IOException {
        assertRead(0, 1);
        Path merged = mergedFiles().get(0);
        byte[] sound = Files.readAllBytes(merged);
        Random random = new Random(1);

        for (int trial = 0; trial < 40; trial++) {
            int at = random.nextInt(trial % 4 < 2 ? 5000 : sound.length);
            byte[] bytes = Arrays.copyOf(sound, trial % 2 == 0 ? at : sound.length);
            if (at < bytes.length) {
                bytes[at] ^= 1;
            }
            Files.write(merged, bytes);
            assertRead(0, HOT);
        }
    }

    @Test
    void anOutputThatWasDamagedBeforeItsMergeIsLost() throws IOException {
        Path file = volume("a").file(SHUFFLE, outputs.get(5));
        byte[] bytes = Files.readAllBytes(file);
        bytes[9] ^= 1;
        Files.write(file, bytes);
        HashShuffleReader reader = reader(outputs);

        assertThatIOException().isThrownBy(() -> texts(reader, SHUFFLE, 0, 3));

        assertThat(reader.failure().orElseThrow().getOutputsList()).containsExactly(outputs.get(5));
    }

    @Test
    void aMapThatHasRunAgainIsReadFromItsNewFile() throws IOException {
        assertRead(0, 1);

        outputs.set(5, write(5, " again"));

        assertThat(texts(reader(outputs), SHUFFLE, 1, 2))
                .isEqualTo(expected(1, 2).stream()
                        .map(text -> text.startsWith("5/") ? text + " again" : text)
                        .toList());
    }

    @Test
    void aMergedFileGoesWithItsFirstMemberAndWithTheVolume() throws IOException {
        assertRead(0, 1);

        volume("a")
                .files()
                .delete(DiscardedOutput.newBuilder()
                        .setShuffleId("s")
                        .setAttemptId(outputs.get(0).getAttemptId())
                        .build());
        assertThat(mergedFiles()).hasSize(1);

        volume("a").files().empty();
        assertThat(volume("a").files().folder()).isEmptyDirectory();
    }

    @Test
    void veryManyVolumesAreReadOneAfterAnother() throws IOException {
        int volumes = FetchedSegments.VOLUMES_AT_ONCE + 1;
        ShuffleHandle shuffle = new ShuffleHandle("many", 2 * volumes, 2);
        List<MapLocation> spread = new ArrayList<>();
        for (int map = 0; map < shuffle.maps(); map++) {
            spread.add(volume("v" + map % volumes)
                    .write(shuffle, map, List.of(text(0, "m" + map)))
                    .getLocation());
        }

        assertThat(texts(reader(spread), shuffle, 0, 1)).hasSize(2 * volumes).startsWith("m0", "m17", "m1", "m18");
    }

    /** Two runs, each of which skips some buckets. */
    private MapLocation write(int map, String suffix) throws IOException {
        List<Volume.Segment> segments = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            for (int bucket : buckets(map, run, 0, SHUFFLE.buckets())) {
                segments.add(text(bucket, map + "/" + run + "/" + bucket + suffix));
            }
        }
        if (map == 0) {
            segments.add(new Volume.Segment(HOT, new byte[MergedFile.MOST_READ_BYTES]));
        }
        return volume("a").write(SHUFFLE, map, segments).getLocation();
    }

    private static int[] buckets(int map, int run, int from, int to) {
        return IntStream.range(from, to)
                .filter(bucket -> (map + run + bucket) % 3 > 0)
                .toArray();
    }

    private static List<String> expected(int from, int to) {
        List<String> texts = new ArrayList<>();
        for (int map = 0; map < SHUFFLE.maps(); map++) {
            for (int run = 0; run < 2; run++) {
                for (int bucket : buckets(map, run, from, to)) {
                    texts.add(map + "/" + run + "/" + bucket);
                }
            }
        }
        return texts;
    }

    private void assertRead(int from, int to) throws IOException {
        assertThat(texts(reader(outputs), SHUFFLE, from, to)).isEqualTo(expected(from, to));
    }

    private List<Path> mergedFiles() throws IOException {
        try (Stream<Path> files = Files.list(volume("a").files().folder())) {
            return files.filter(file -> file.toString().endsWith(".merged"))
                    .sorted()
                    .toList();
        }
    }
}
