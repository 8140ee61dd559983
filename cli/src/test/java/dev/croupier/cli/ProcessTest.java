package dev.croupier.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croupier.crd.JobCondition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as a process of its own, with few open files allowed. */
class ProcessTest {
    private static final int OPEN_FILE_LIMIT = 256;

    private JobFolder folder;
    private Path temporary;
    private Process croupier;

    @BeforeEach
    void makeFolders(@TempDir Path path) throws IOException {
        folder = new JobFolder(path);
        temporary = Files.createDirectory(path.resolve("tmp"));
    }

    @AfterEach
    void killTheCommand() {
        croupier.destroyForcibly();
    }

    @Test
    void aHugeRowPassesThroughSmallChildJvms() throws Exception {
        String huge = "0123456789abcdef".repeat(20 << 16);
        folder.file("data/in.txt", "short\n" + huge + "\n");
        folder.job(
                "read: {path: data/in.txt}",
                "repartition: {by: [line], partitions: 2}",
                "select: [length(line) AS length, 'right(line, 5) AS tail']",
                "show: 2");

        start("--processes", "--cores", "1", "--memory", "768Mi");

        assertThat(exitStatus()).as(log()).isZero();
        assertThat(folder.path().resolve("out.txt"))
                .content()
                .containsPattern(huge.length() + " \\| bcdef")
                .containsPattern("5 \\| short");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void moreBucketsThanOpenFilesAreNoTrouble() throws Exception {
        List<String> ids = IntStream.range(0, 3000).mapToObj(Integer::toString).toList();
        folder.file("data/in.txt", String.join("\n", ids));
        folder.job(
                "read: {path: data/in.txt, minPartitions: 2}",
                "repartition: {by: [line], partitions: " + (OPEN_FILE_LIMIT + 20) + "}",
                "write: {path: data/out, format: csv}");

        start();

        assertThat(exitStatus()).as(log()).isZero();
        assertThat(folder.rows("data/out").stream().sorted().toList())
                .isEqualTo(ids.stream().sorted().toList());
    }

    @Test
    void aSignalCancelsTheJobAndRemovesWhatItHadWritten() throws Exception {
        folder.file("data/in.txt", "line\n");
        List<Path> before = folder.contents();
        folder.job(
                "read: {path: data/in.txt}",
                "select: [unnest(range(100000)) AS a]",
                "select: [a, unnest(range(100000)) AS b]",
                "filter: md5(concat(a, b)) LIKE '0000%'",
                "write: {path: data/out, format: csv}");
        Path status = folder.path().resolve("status.json");
        start("--status", status.toString());
        await().atMost(2, MINUTES).until(() -> Files.exists(folder.path().resolve("data/out")));

        croupier.destroy();

        assertThat(exitStatus()).as(log()).isEqualTo(143);
        assertThat(Outcome.readStatus(status)
                        .holding(JobCondition.FAILED)
                        .orElseThrow()
                        .message())
                .isEqualTo("the job was cancelled");
        assertThat(folder.contents()).isEqualTo(before);
        assertThat(temporary).isEmptyDirectory();
    }

    private void start(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "ulimit -n " + OPEN_FILE_LIMIT + " && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Croupier.class.getName(),
                "run",
                "job.yaml"));
        command.addAll(List.of(options));
        croupier = new ProcessBuilder(command)
                .directory(folder.path().toFile())
                .redirectOutput(folder.path().resolve("out.txt").toFile())
                .redirectError(folder.path().resolve("err.txt").toFile())
                .start();
    }

    private int exitStatus() throws InterruptedException {
        assertThat(croupier.waitFor(3, MINUTES)).isTrue();
        return croupier.exitValue();
    }

    private String log() throws IOException {
        return Files.readString(folder.path().resolve("err.txt"));
    }
}
