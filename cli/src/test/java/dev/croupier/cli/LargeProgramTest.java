package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.StageStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with far more data than memory, in JVMs of the least size that an executor may have. */
@Tag("slow")
@Tag("extended")
class LargeProgramTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void build() throws IOException {
        Path classes = folder.resolve("classes");
        ProgramJar.compile(classes, Path.of("src/test/resources/programs/Large.java"));
        ProgramJar.pack(classes, Files.createDirectory(folder.resolve("data")).resolve("large.jar"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"reduceByKey", "groupByKey", "join", "sortByKey"})
    void oneTaskFinishesOnTenTimesItsHeap(String method) throws IOException {
        Outcome outcome = run(method);

        assertThat(outcome.out()).as(outcome.err()).isEqualTo("right\n");
        assertThat(outcome.status().stages())
                .extracting(StageStatus::tasks)
                .allMatch(tasks -> tasks.failed() == 0 && tasks.total() == 1);
    }

    @Test
    void resultsThatAreEachSmallButWouldFillTheDriverAreRefused() throws IOException {
        assertThat(run("collect").failure().message())
                .contains("collect at Large.java:", "the most that this driver takes", "driver.memory");
    }

    private static Outcome run(String method) throws IOException {
        Path job =
                ProgramJar.job(folder, "className: org.casino.Large, jars: [data/large.jar], args: [" + method + "]");
        return Outcome.run(job, "--processes", "--cores=1", "--memory=384Mi");
    }
}
