package dev.croupier.sql.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.planner.exchange.Policy;
import dev.croupier.sql.JobSpecs;
import dev.croupier.sql.StepsProgram;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random jobs give what one DuckDB process does, whatever the planner chooses. {@code -Djobs=10000 -DfirstSeed=1} runs
 * more of them, or others.
 */
class DifferentialTest {
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final int QUICK_SEEDS = 50;

    @TempDir
    static Path shared;

    private static Path data;
    private static Database database;

    @BeforeAll
    static void writeTables() throws IOException {
        data = Files.createDirectory(shared.resolve("data"));
        database = new Database(512 << 20, shared, List.of());
        try (Session session = database.connect()) {
            AwkwardTables.write(session, data);
        }
    }

    @AfterAll
    static void close() {
        database.close();
    }

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("jobs", QUICK_SEEDS));
    }

    static LongStream moreSeeds() {
        return LongStream.rangeClosed(QUICK_SEEDS + 1, 250);
    }

    @Tag("slow")
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("moreSeeds")
    void soDoManyMore(long seed) throws IOException {
        aRandomJobAgreesWithOneProcess(seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aRandomJobAgreesWithOneProcess(long seed) throws IOException {
        Policy policy = Oracle.policy(seed);
        Path folder = Files.createDirectory(shared.resolve("job"));
        Path out = Files.createDirectory(folder.resolve("out"));
        try (Session session = database.connect();
                InlineRuntime runtime = new InlineRuntime(folder.resolve("work"), Map.of("data", data, "out", out))
                        .withTaskSlots(2 + (int) (seed % 3))) {
            RandomJob job = new RandomJob(seed, session, data);
            String yaml = YAML.writeValueAsString(job.steps);
            String description = "seed " + seed + ", " + policy + "\n" + yaml;
            PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);

            try {
                StepsProgram.run(
                        JobSpecs.of(yaml, RandomJob.PARAMETERS), runtime.environment(), runtime, nowhere, policy);
            } catch (RuntimeException e) {
                throw new AssertionError(e + "\n" + description, e);
            }

            for (RandomJob.Expected expected : job.outputs) {
                List<String> rows = session.query(
                        "FROM " + Sql.literal(out.resolve(expected.folder()) + "/*.parquet"), row -> row.getString(1));
                assertThat(expected.sorted() ? rows : sorted(rows))
                        .as("%s", description)
                        .isEqualTo(expected.sorted() ? expected.rows() : sorted(expected.rows()));
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }
}
