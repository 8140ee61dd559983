package dev.croupier.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croupier.crd.JobCondition;
import dev.croupier.failure.CrashNote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as a process of its own, under its launcher, with few open files allowed. */
@Tag("slow")
class ProcessTest {
    private static final int OPEN_FILE_LIMIT = 256;

    private static final String STEPS = "step 1 (read) to step 5 (write)";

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

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalCancelsTheJobAndRemovesWhatItHadWritten(String signal, int exit) throws Exception {
        endlessJob();
        List<Path> before = folder.contents();
        Path status = folder.path().resolve("status.json");
        start("--status", status.toString());
        await().atMost(2, MINUTES).until(() -> Files.exists(folder.path().resolve("data/out")));

        signal(signal, croupier.pid());

        assertThat(exitStatus()).as(log()).isEqualTo(exit);
        assertThat(Outcome.readStatus(status)
                        .holding(JobCondition.FAILED)
                        .orElseThrow()
                        .reason())
                .isEqualTo("Cancelled");
        assertThat(folder.contents()).isEqualTo(before);
        assertThat(temporary).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"INT, --cores=2", "TERM, --processes"})
    void aSignalPastTheCommitPointChangesNothing(String signal, String option) throws Exception {
        Path status = folder.path().resolve("status.json");
        startUntilItPublishes("append", option, "--status", status.toString());

        signal(signal, croupier.pid());

        assertThat(exitStatus()).as(log()).isZero();
        assertThat(Outcome.readStatus(status).holding(JobCondition.COMPLETE)).isPresent();
        assertEveryRowOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "error"})
    void theSameCommandAfterAKillFinishesTheWrite(String mode) throws Exception {
        startUntilItPublishes(mode);
        List<ProcessHandle> all = croupier.descendants().toList();
        all.forEach(ProcessHandle::destroyForcibly);
        croupier.destroyForcibly().waitFor();
        await().atMost(1, MINUTES)
                .until(() -> all.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
        // On a fast disk the kill can come too late. Without the last change it was just in time.
        try (Stream<Path> files = Files.list(folder.path().resolve("data/out/_croupier"))) {
            for (Path done :
                    files.filter(file -> file.toString().contains("/done-")).toList()) {
                Files.delete(done);
            }
        }

        start();

        assertThat(exitStatus()).as(log()).isZero();
        assertThat(log()).contains("already committed by an earlier run of the same work");
        assertEveryRowOnce();
    }

    private void startUntilItPublishes(String mode, String... options) throws IOException {
        folder.file("data/in.txt", "line\n");
        folder.job(
                "read: {path: data/in.txt}",
                "select: [unnest(range(3000)) AS id]",
                "select: [id, id % 300 AS p]",
                "write: {path: data/out, format: csv, partitionBy: [p], mode: " + mode + "}");
        start(options);
        await().atMost(2, MINUTES)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Files.exists(folder.path().resolve("data/out/p=10")));
    }

    private void assertEveryRowOnce() throws IOException {
        List<String> ids = new ArrayList<>();
        for (int p = 0; p < 300; p++) {
            ids.addAll(folder.rows("data/out/p=" + p));
        }
        assertThat(ids).hasSize(3000).doesNotHaveDuplicates();
        assertThat(folder.path().resolve("data/out/_SUCCESS")).exists();
    }

    @Test
    void aRunRemovesTheFolderOfOneThatWasKilledAndNotThatOfOneThatLives() throws Exception {
        endlessJob();
        start("--cores", "1");
        Process first = croupier;
        try {
            await().atMost(2, MINUTES).until(() -> Files.exists(folder.path().resolve("data/out")));
            List<String> its = runFolders();
            ProcessHandle jvm = first.children()
                    .filter(child -> child.info().command().orElse("").endsWith("java"))
                    .findAny()
                    .orElseThrow();
            folder.job("read: {path: data/in.txt}", "show: 1");
            Files.createDirectory(temporary.resolve("croupier-mine"));

            start();
            assertThat(exitStatus()).as(log()).isZero();
            assertThat(runFolders()).hasSize(2).containsAll(its);

            first.destroyForcibly();
            // A process that nobody has reaped has no command.
            await().atMost(1, MINUTES).until(() -> jvm.info().command().isEmpty());
            start();
            assertThat(exitStatus()).as(log()).isZero();
            assertThat(runFolders()).containsExactly("croupier-mine");
        } finally {
            first.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--cores=1", "--processes"})
    void aCrashInNativeCodeIsReportedWithItsSteps(String option) throws Exception {
        endlessJob();
        Files.writeString(folder.path().resolve("job.yaml"), "  maxTaskAttempts: 1\n", StandardOpenOption.APPEND);
        Path status = folder.path().resolve("status.json");
        start(option, "--status", status.toString());
        ProcessHandle jvm = await().atMost(2, MINUTES)
                .until(
                        () -> croupier.descendants()
                                .filter(ProcessTest::runsTheTask)
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();

        // The JVM has no handler for this one, so it ends as silently as when its native stack overflows.
        signal("ABRT", jvm.pid());

        assertThat(exitStatus()).as(log()).isOne();
        String message = Outcome.readStatus(status)
                .holding(JobCondition.FAILED)
                .orElseThrow()
                .message();
        assertThat(message).contains("native code crashed with SIGABRT, in " + STEPS);
        assertThat(log()).contains(message);
        assertThat(runFolders()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "exit, --cores=1, ProgramFailed",
        "exit-in-task, --cores=1, ProgramFailed",
        "exit-as-function, --cores=1, ProgramFailed",
        "exit, --processes, ProgramFailed",
        "exit-in-task, --processes, TaskFailed"
    })
    void aProgramThatCallsSystemExitFailsWithItsLine(String where, String option, String reason) throws Exception {
        Path classes = folder.path().resolve("classes");
        ProgramJar.compile(classes, Path.of("src/test/resources/programs/Programs.java"));
        Path jar = ProgramJar.pack(classes, folder.path().resolve("programs.jar"));
        ProgramJar.job(folder.path(), "className: org.casino.Programs$Fails, args: [" + where + "]");

        start(option, "--jar=" + jar);

        assertThat(exitStatus()).as(log()).isOne();
        // A method reference has no line of its own, so there the stage tells it.
        String line = where.equals("exit-as-function") ? "foreach at Programs.java:" : "(Programs.java:";
        assertThat(log()).contains("Failed (" + reason + ")", "the program called System.exit", line);
        assertThat(runFolders()).isEmpty();
    }

    private void endlessJob() throws IOException {
        folder.file("data/in.txt", "line\n");
        folder.job(
                "read: {path: data/in.txt}",
                "select: [unnest(range(100000)) AS a]",
                "select: [a, unnest(range(100000)) AS b]",
                "filter: md5(concat(a, b)) LIKE '0000%'",
                "write: {path: data/out, format: csv}");
    }

    private List<String> runFolders() {
        return List.of(temporary.toFile().list((parent, name) -> name.startsWith("croupier-")));
    }

    private static boolean runsTheTask(ProcessHandle process) {
        String variable = CrashNote.VARIABLE + "=";
        Path proc = Path.of("/proc/" + process.pid());
        return process.info().command().orElse("").endsWith("java")
                && Stream.of(CrashNote.read(proc.resolve("environ")).split("\0"))
                        .filter(entry -> entry.startsWith(variable))
                        .map(entry -> entry.substring(variable.length()).replace("/dev/fd", proc + "/fd"))
                        .anyMatch(note -> CrashNote.read(Path.of(note)).contains(STEPS));
    }

    private static void signal(String name, long pid) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor();
    }

    private void start(String... options) throws IOException {
        // A build in the background ignores SIGINT, and would pass that on.
        List<String> command = new ArrayList<>(List.of(
                "env",
                "--default-signal=INT",
                "bash",
                "-euc",
                "ulimit -c 0 -n " + OPEN_FILE_LIMIT + "; . \"$0\"; flags+=(-XX:TieredStopAtLevel=1); launch \"$@\"",
                Path.of("src/release/libexec/launch.sh").toAbsolutePath().toString(),
                "run",
                "job.yaml"));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.path().toFile())
                .redirectOutput(folder.path().resolve("out.txt").toFile())
                .redirectError(folder.path().resolve("err.txt").toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "TMPDIR", temporary.toString(),
                        "classpath", System.getProperty("java.class.path"),
                        "cache", temporary.toString(),
                        "archives", temporary.toString()));
        croupier = builder.start();
    }

    private int exitStatus() throws InterruptedException {
        assertThat(croupier.waitFor(3, MINUTES)).isTrue();
        return croupier.exitValue();
    }

    private String log() throws IOException {
        return Files.readString(folder.path().resolve("err.txt"));
    }
}
