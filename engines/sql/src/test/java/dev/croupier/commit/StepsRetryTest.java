package dev.croupier.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.crd.DriverSpec;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.planner.exchange.Policy;
import dev.croupier.sql.StepsProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job of steps that is killed while it publishes. */
class StepsRetryTest {
    private static final String SPLIT = """
            - read: {path: data/in.csv, columns: [id BIGINT], badRows: {path: data/bad}}
            - {name: drawn, select: [id, random() AS r]}
            - filter: r < 0.5
            - write: {path: data/a, mode: append}
            - {from: drawn, filter: r >= 0.5}
            - write: {path: data/b, mode: append}
            """;

    @TempDir
    Path folder;

    private Path data;
    private int runs;

    @Test
    void outputsOfOneDrawComeOutTogether() throws IOException {
        boolean adopted = false;
        for (int step = 20; ; step += 3) {
            newInput();
            if (run("first", SPLIT, Map.of(), step).isPresent()) {
                break;
            }

            List<PublishedOutput> outputs =
                    run("second", SPLIT, Map.of(), Integer.MAX_VALUE).orElseThrow();

            assertThat(ids()).as("step %d", step).isEqualTo("300 300");
            adopted |= outputs.stream()
                            .filter(output -> output.committedBy().isPresent())
                            .count()
                    == 2;
        }
        assertThat(adopted).isTrue();
    }

    @Test
    void aNewDriverFinishesTheCommitThoughTheInputHasGone() throws IOException {
        killPastTheCommitPoint();
        Files.delete(data.resolve("in.csv"));

        assertThat(run("first", SPLIT, Map.of(), Integer.MAX_VALUE).orElseThrow())
                .map(PublishedOutput::path)
                .contains("data/a", "data/b");
        assertThat(ids()).isEqualTo("300 300");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steps", "parameters", "input"})
    void otherWorkIsNotTakenForDone(String change) throws IOException {
        killPastTheCommitPoint();
        if (change.equals("input")) {
            Files.writeString(data.resolve("in.csv"), "y\n", StandardOpenOption.APPEND);
        }

        run(
                "second",
                change.equals("steps") ? SPLIT.replace("0.5", "0.4") : SPLIT,
                change.equals("parameters") ? Map.of("day", "2") : Map.of(),
                Integer.MAX_VALUE);

        assertThat(ids()).isEqualTo("600 300");
    }

    @Test
    void inputsThatWereOnlyTouchedAreAppendedAgainOnlyWhenAskedTwice() throws IOException {
        killPastTheCommitPoint();
        Files.setLastModifiedTime(data.resolve("in.csv"), FileTime.fromMillis(0));

        for (int driver = 0; driver < 2; driver++) {
            assertThatThrownBy(() -> run("second", SPLIT, Map.of(), Integer.MAX_VALUE))
                    .hasMessageContaining("the same names and sizes");
        }
        assertThat(ids()).isEqualTo("300 300");

        run("third", SPLIT, Map.of(), Integer.MAX_VALUE);
        assertThat(ids()).isEqualTo("600 300");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"first", "second"})
    void aFolderIsReplacedInPlaceOnceWhereverItsDriverIsKilled(String next) throws IOException {
        String increment =
                "[{read: {path: data/t}}, {select: [n + 1 AS n]}, {write: {path: data/t, format: csv, mode: overwrite}}]";
        for (int step = 0; ; step++) {
            newInput();
            Files.writeString(Files.createDirectory(data.resolve("t")).resolve("0.csv"), "n\n0\n");
            if (run("first", increment, Map.of(), step).isPresent()) {
                assertThat(step).isGreaterThan(5);
                return;
            }
            boolean wasDone = logHas("done-");
            run(next, increment, Map.of(), Integer.MAX_VALUE);
            try (Stream<Path> files = Files.list(data.resolve("t"))) {
                assertThat(files.filter(file -> file.toString().endsWith(".csv")))
                        .as("step %d", step)
                        .singleElement()
                        .satisfies(file ->
                                assertThat(file).hasContent(wasDone && next.equals("second") ? "n\n2" : "n\n1"));
            }
        }
    }

    private boolean logHas(String prefix) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.anyMatch(file -> file.getFileName().toString().startsWith(prefix));
        }
    }

    private void killPastTheCommitPoint() throws IOException {
        newInput();
        assertThat(run("first", SPLIT, Map.of(), -1)).isEmpty();
    }

    private void newInput() throws IOException {
        data = Files.createDirectory(folder.resolve("data" + runs));
        Files.writeString(
                data.resolve("in.csv"),
                IntStream.range(0, 300).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", "x\n")));
    }

    /** Kills the driver after so many changes, or with -1 once the outcome is written. */
    private Optional<List<PublishedOutput>> run(String uid, String steps, Map<String, String> parameters, int changes)
            throws IOException {
        YAMLMapper yaml = new YAMLMapper();
        ShuffleJobSpec spec = yaml.convertValue(
                Map.of("steps", yaml.readTree(steps), "parameters", parameters), ShuffleJobSpec.class);
        SteppedStorage stepped = new SteppedStorage();
        stepped.killAfter(changes < 0 ? Integer.MAX_VALUE : changes);
        CommitGate gate = new CommitGate() {
            private int commits;

            @Override
            public void enter() {
                // The second commit is that of the two writes: two records, and the outcome.
                if (changes < 0 && ++commits == 2) {
                    stepped.killAfter(3);
                }
            }

            @Override
            public void leave() {}
        };
        try (InlineRuntime runtime = new InlineRuntime(folder.resolve("run" + runs++), Map.of("data", data))) {
            JobEnvironment base = runtime.environment();
            JobOutputs outputs = new JobOutputs(
                    uid,
                    base.storages(),
                    location -> stepped.over(base.storages().of(location)),
                    gate,
                    Duration.ofMillis(20));
            outputs.work().describe(DriverSpec.of(spec).toJson());
            JobEnvironment environment = new JobEnvironment(
                    uid,
                    base.startTime(),
                    base.taskSlots(),
                    base.taskMemory(),
                    base.driverMemory(),
                    base.storages(),
                    base.scratch(),
                    outputs,
                    base.pins());
            return Optional.of(StepsProgram.run(
                    new DriverSpec(spec.stepsOrEmpty(), null, parameters, List.of(), null, null, null),
                    environment,
                    runtime,
                    System.out,
                    Policy.STANDARD));
        } catch (SteppedStorage.Killed e) {
            return Optional.empty();
        }
    }

    /** How many rows the two outputs have, and how many different ones. */
    private String ids() {
        try (Database database = new Database(64 << 20, folder, List.of());
                Session session = database.connect()) {
            return session.query(
                            "SELECT count(*) || ' ' || count(DISTINCT id) FROM '" + data + "/[ab]/*.parquet'",
                            row -> row.getString(1))
                    .get(0);
        }
    }
}
