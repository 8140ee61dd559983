package dev.croupier.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Map outputs are lost or damaged while they are read, and may differ when they are computed again. */
class LostOutputsTest extends RigFixture {
    private static final String SPREAD = "repartition: {partitions: 4}";
    private static final String RANDOM = "{name: keyed, select: [id, random() AS k]}";

    @Test
    void reducersThatReadAMapWhichThenDealsOtherwiseRunAgain() throws Exception {
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, waitsIn(2));
        rig(1).start(deal);

        whileATaskWaits(() -> loseFirstOutput(deal.middle.handle().id()));

        deal.assertRight();
        assertThat(RoundRobinProgram.runs(marks, "middle")).containsExactly(2, 1, 1, 1);
        assertThat(RoundRobinProgram.runs(marks, "last").subList(0, 2)).containsExactly(2, 2);
    }

    @Test
    void aKeyMadeByRandomLosesAndDoublesNoRow() throws Exception {
        HookedSteps steps = new HookedSteps(waitsIn(2), Hook.NONE);
        rig(1, 10_000, READ, SPREAD, RANDOM, "repartition: {by: [k], partitions: 5}", WRITE)
                .start(steps);

        whileATaskWaits(() -> loseFirstOutput(steps.shuffles.get(0)));

        assertPublished("out", 10_000);
        assertThat(marks.count("waiting")).isGreaterThan(1);
    }

    @Test
    void aSortWhoseSampleIsOutdatedSamplesAgain() throws Exception {
        HookedSteps steps = new HookedSteps(waitsIn(2), Hook.NONE);
        rig(
                        1,
                        10_000,
                        READ,
                        SPREAD,
                        RANDOM,
                        "repartition: {by: [id], partitions: 3}",
                        "sort: {by: [k], partitions: 5}",
                        WRITE)
                .start(steps);

        whileATaskWaits(() -> steps.shuffles.forEach(this::loseFirstOutput));

        assertPublished("out", 10_000);
        assertThat(rows("out")).map(row -> Double.valueOf(row.split(",", 2)[1])).isSorted();
        assertThat(rig.all("driver")).as("the program started over").hasSize(2);
    }

    @Test
    void twoOutputsNeverComeFromTwoVersionsOfAShuffle() throws Exception {
        Marks shared = marks;
        HookedSteps steps = new HookedSteps(
                task -> {
                    if (task.partition() == 0 && shared.add("write") == 2) {
                        shared.add("waiting");
                        shared.waitFor("go", 1);
                    }
                },
                Hook.NONE);
        rig(1, 1000, READ, SPREAD, RANDOM, WRITE, "{from: keyed, write: {path: data/second, format: csv}}")
                .start(steps);

        whileATaskWaits(() -> loseFirstOutput(steps.shuffles.get(0)));

        assertPublished("out", 1000);
        assertPublished("second", 1000);
        assertThat(rows("second")).isEqualTo(rows("out"));
        assertThat(rig.all("driver")).hasSize(2);
    }

    @Test
    void emptyCutChangedAndMissingOutputsAreEachComputedAgain() throws Exception {
        HookedSteps steps = new HookedSteps(waitsIn(0), Hook.NONE);
        rig(1, 10_000, READ, "repartition: {partitions: 5}", "repartition: {by: [id], partitions: 3}", WRITE)
                .start(steps);
        marks.waitFor("waiting", 1);
        List<Path> outputs = rig.mapFiles(steps.shuffles.get(0));

        Files.write(outputs.get(0), new byte[0]);
        byte[] cut = Files.readAllBytes(outputs.get(1));
        int endOfFirstChunk = 8 + (ByteBuffer.wrap(cut).getInt() & Integer.MAX_VALUE);
        Files.write(outputs.get(1), Arrays.copyOf(cut, endOfFirstChunk));
        byte[] changed = Files.readAllBytes(outputs.get(2));
        changed[changed.length / 2]++;
        Files.write(outputs.get(2), changed);
        Files.delete(outputs.get(3));
        marks.add("go");

        assertThat(rig.complete().stages().get(1).tasks().attempts()).isEqualTo(5 + 4);
        assertPublished("out", 10_000);
    }

    private void whileATaskWaits(Runnable fault) throws IOException {
        marks.waitFor("waiting", 1);
        fault.run();
        marks.add("go");
        rig.complete();
    }

    private void loseFirstOutput(String shuffleId) {
        assertThat(rig.mapFiles(shuffleId).get(0).toFile().delete()).isTrue();
    }
}
