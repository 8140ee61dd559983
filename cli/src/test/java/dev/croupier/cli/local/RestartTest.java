package dev.croupier.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobStatus;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The coordinator or the driver is replaced while the other processes live. */
class RestartTest extends RigFixture {
    @Test
    void aNewCoordinatorRunsNoTaskAgainWhereverItTakesOver() throws Exception {
        Marks shared = marks;
        RoundRobinProgram deal = new RoundRobinProgram(marks, waitsIn(2), task -> {
            if (task.partition() == 3) {
                shared.add("reducing");
                shared.waitFor("reduce", 1);
            }
        });
        rig(1).start(deal);

        marks.waitFor("waiting", 1);
        // This task ends while no coordinator is there, and the next runs all through the change.
        rig.replaceCoordinator(() -> marks.add("go"));
        marks.waitFor("reducing", 1);
        rig.replaceCoordinator(() -> 0);
        marks.add("reduce");

        rig.complete();
        deal.assertRight();
        assertThat(Stream.of("first", "middle", "last").flatMap(stage -> RoundRobinProgram.runs(marks, stage).stream()))
                .containsOnly(1);
        assertThat(rig.all("driver")).hasSize(1);
        assertThat(rig.all("shuffle-server")).hasSize(1);
    }

    @Test
    void aNewDriverReusesTheShufflesAndPublishesOnceThoughTheOldOneLives() throws Exception {
        HookedSteps steps = new HookedSteps(Hook.NONE, waitsIn(2));
        rig(1, 1000, READ, "repartition: {partitions: 3}", "repartition: {by: [id], partitions: 4}", WRITE)
                .start(steps);
        marks.waitFor("waiting", 1);
        assertThat(rig.mapFiles("")).hasSize(1 + 3);

        rig.newest("driver").cutOff();

        ShuffleJobStatus status = rig.complete();
        rig.all("driver").forEach(driver -> driver.real().ending().join());
        assertPublished("out", 1000);
        assertThat(rig.all("driver")).hasSize(2);
        assertThat(status.stages().stream()
                        .filter(stage -> !stage.name().startsWith("write"))
                        .mapToLong(stage -> stage.tasks().attempts())
                        .sum())
                .isEqualTo(1 + 3);
        rig.newest("shuffle-server").ending().join();
        assertThat(rig.mapFiles(""))
                .as("what the server leaves at the job's end")
                .isEmpty();
        assertThat(status.outputs()).map(OutputStatus::rows).containsExactly(1000L);
    }

    @Test
    void aJobThatCannotPublishItsSecondOutputPublishesNeither() throws Exception {
        rig(1, 10, READ, "{name: ids, select: [id]}", WRITE, "{from: ids, write: {path: data/second, format: csv}}")
                .start(new HookedSteps(waitsIn(0), Hook.NONE));
        marks.waitFor("waiting", 1);
        Files.writeString(folder.resolve("data/second").resolve("theirs.csv"), "id\n");
        marks.add("go");

        assertThat(rig.failed().reason()).isEqualTo("OutputExists");
        assertThat(rig.status().outputs()).isNullOrEmpty();
        assertThat(folder.resolve("data/out")).doesNotExist();
        assertThat(folder.resolve("data/second").toFile().list()).containsExactly("theirs.csv");
    }
}
