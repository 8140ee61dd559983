package dev.croupier.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.StageStatus;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A program looks at the sizes of a shuffle before it says how to read it. */
class MaterializeTest extends RigFixture {
    private volatile List<ShuffleSizes> sizes = List.of();
    private volatile List<ArrayList<Integer>> slices = List.of();

    @Test
    void sizesAreMeasuredAndSlicesOfMapsHoldEachRowOnceThoughAMapIsLostAndDiffers() throws Exception {
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, Hook.NONE);
        ShuffleHandle handle = deal.middle.handle();
        Hook hook = waitsIn(3);
        // Each task reads two or three buckets, of half the maps.
        ResultCode<ArrayList<Integer>> slice = task -> {
            hook.run(task);
            boolean low = task.partition() < 2;
            int fromMap = task.partition() % 2 * 2;
            return new ArrayList<>(RoundRobinProgram.read(task.shuffles()
                    .read(handle, low ? 0 : 2, low ? 2 : RoundRobinProgram.REDUCERS, fromMap, fromMap + 2)));
        };
        rig(1).start((spec, environment, actions) -> {
            sizes = actions.materialize(List.of(deal.middle));
            slices = actions.run(new RoundRobinProgram.Node(4, List.of(deal.middle)), List.of(0, 1, 2, 3), slice);
        });
        marks.waitFor("waiting", 1);
        assertThat(RoundRobinProgram.runs(marks, "middle")).containsOnly(1);
        for (Path output : rig.mapFiles(handle.id())) {
            Files.delete(output);
        }
        marks.add("go");

        assertThat(rig.complete().stages())
                .map(StageStatus::state)
                .containsExactly("Succeeded", "Succeeded", "Succeeded");
        assertThat(slices).map(List::size).containsExactly(1000 * 2, 1000 * 2, 1000 * 3, 1000 * 3);
        assertThat(slices.stream().flatMap(List::stream).sorted().toList())
                .isEqualTo(IntStream.range(0, RoundRobinProgram.COUNT).boxed().toList());
        // A bucket has 2,000 numbers, most of them of four digits and a line's end.
        assertThat(sizes.get(0).bucketBytes())
                .hasSize(RoundRobinProgram.REDUCERS)
                .allMatch(bytes -> bytes > 9_500 && bytes < 10_000);
        assertThat(rig.all("driver")).hasSize(1);
    }

    @Test
    void eachBucketHasItsOwnSizeAndWhatCannotBeReadIsSpreadEvenly() throws Exception {
        ShuffleDependency skewed =
                new ShuffleDependency(new RoundRobinProgram.Node(2, List.of()), 4, (task, writer) -> {
                    writer.addSegment(task.partition(), new ByteArrayInputStream(new byte[4000]));
                    writer.addRecords(7, 70);
                });
        rig(1).start((spec, environment, actions) -> {
            ShuffleSizes whole = actions.materialize(List.of(skewed)).get(0);
            Files.delete(rig.mapFiles("").get(0));
            sizes = List.of(whole, actions.materialize(List.of(skewed)).get(0));
        });
        rig.complete();

        assertThat(sizes).map(ShuffleSizes::records).containsOnly(14L);
        assertThat(sizes).map(ShuffleSizes::dataBytes).containsOnly(140L);
        assertThat(sizes.get(0).bucketBytes())
                .map(bytes -> Math.round(bytes / 1000.0))
                .containsExactly(4L, 4L, 0L, 0L);
        assertThat(sizes.get(1).bucketBytes())
                .map(bytes -> Math.round(bytes / 1000.0))
                .containsExactly(1L, 5L, 1L, 1L);
    }
}
