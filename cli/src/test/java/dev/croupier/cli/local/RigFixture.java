package dev.croupier.cli.local;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.cli.JobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job's folder, marks, and a rig that is closed after the test. */
@Timeout(value = 3, unit = MINUTES)
abstract class RigFixture {
    static final String READ = "read: {path: data/ids.csv}";
    static final String WRITE = "write: {path: data/out, format: csv}";

    @TempDir
    Path folder;

    Marks marks;
    Rig rig;

    @BeforeEach
    void makeMarks() throws IOException {
        marks = new Marks(Files.createDirectory(folder.resolve("marks")).toFile());
    }

    @AfterEach
    void closeRig() throws InterruptedException {
        if (rig != null) {
            rig.close();
        }
    }

    /** For a program that is no steps, with a budget of two attempts for each task. */
    Rig rig(int cores) throws IOException {
        Path job = new JobFolder(folder).job("show: 1");
        rig = new Rig(Files.writeString(job, Files.readString(job) + "  maxTaskAttempts: 2\n"), cores);
        return rig;
    }

    /** For steps that read the ids below {@code count}. */
    Rig rig(int cores, int count, String... steps) throws IOException {
        Files.write(
                Files.createDirectories(folder.resolve("data")).resolve("ids.csv"),
                Stream.concat(Stream.of("id"), IntStream.range(0, count).mapToObj(Integer::toString))
                        .toList());
        rig = new Rig(new JobFolder(folder).job(steps), cores);
        return rig;
    }

    /** Has the first attempt at one task say {@code waiting}, and wait for {@code go}. */
    Hook waitsIn(int partition) {
        Marks shared = marks;
        return task -> {
            if (task.partition() == partition && shared.add("waiting") == 1) {
                shared.waitFor("go", 1);
            }
        };
    }

    /** The lines of an output, in the order of its parts. */
    List<String> rows(String output) throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path part : files(output)) {
            if (part.toString().endsWith(".csv")) {
                Files.readAllLines(part).stream().skip(1).forEach(rows::add);
            }
        }
        return rows;
    }

    List<Path> files(String output) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("data").resolve(output))) {
            return files.sorted().toList();
        }
    }

    /** Each id is there once, the output was published once, and nothing is left in staging. */
    void assertPublished(String output, int count) throws IOException {
        assertThat(rows(output).stream()
                        .map(row -> Integer.valueOf(row.split(",", 2)[0]))
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.range(0, count).boxed().toList());
        assertThat(folder.resolve("data").resolve(output).resolve("_SUCCESS")).exists();
        assertThat(folder.resolve("data")
                        .resolve(output)
                        .resolve("_croupier")
                        .toFile()
                        .list())
                .filteredOn(name -> !name.startsWith("outcome-"))
                .hasSize(2)
                .allMatch(name -> name.equals("commit-1") || name.startsWith("done-1-"));
    }
}
