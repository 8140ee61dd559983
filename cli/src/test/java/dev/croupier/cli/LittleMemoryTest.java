package dev.croupier.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs whose first plan may not fit in 512Mi. */
@Tag("slow")
class LittleMemoryTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"median(i)", "approx_quantile(i, 0.5)"})
    void aMillionGroupsHoldTheirRows(String aggregate) throws IOException {
        run("- sql: SELECT k, " + aggregate
                + " AS m FROM (SELECT i, i % 1000000 AS k FROM range(2000000) t(i)) GROUP BY k");

        assertThat(output("count(*) FILTER (m BETWEEN k AND k + 1000000)")).isEqualTo("1000000");
    }

    @Test
    void aSmallFileOfLongRepeatedStringsIsJoined() throws IOException {
        input("SELECT i AS k, repeat(chr(97 + (i % 3)::INTEGER), 20000) AS s FROM range(20000) t(i)");

        run("- sql: SELECT i, s[i + 1] AS letter FROM range(100000) t(i) JOIN input ON k = i");

        assertThat(output("count(*) FILTER (ascii(letter) = 97 + i % 3)")).isEqualTo("20000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "- repartition: {partitions: 4}"})
    void twoThousandColumnsAreCopied(String step) throws IOException {
        input(IntStream.range(0, 2000)
                .mapToObj(column -> "i * 1000003 + " + column + " AS c" + column)
                .collect(joining(", ", "SELECT ", " FROM range(5000) t(i)")));

        run("- read: {path: data/input.parquet}\n" + step);

        assertThat(output("count(DISTINCT c0) FILTER (c1999 = c0 + 1999)")).isEqualTo("5000");
    }

    @Test
    void rowsOfThirtyTwoKilobytesAreSorted() throws IOException {
        input("SELECT i * 7 % 10000 AS k, repeat(md5((i * 7 % 10000)::VARCHAR), 1000) AS s FROM range(10000) t(i)");

        run("- sql: FROM input ORDER BY k");

        assertThat(output("list(k) = range(10000) AND bool_and(s = repeat(md5(k::VARCHAR), 1000))"))
                .isEqualTo("true");
    }

    @Test
    void aKeyThatCannotFitIsNamedAndNotTriedAgain() throws IOException {
        Outcome outcome = attempt(
                "- sql: SELECT k, list(s) AS l FROM (SELECT if(i % 10 = 0, i % 1000, 7) AS k, repeat('x', 200) || i AS s FROM range(2000000) t(i)) GROUP BY k");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err())
                .containsPattern("list\\(\\) of k = 7 needs about 7\\d\\d MiB where a task has 192 MiB")
                .contains("(1 failed attempt)")
                .doesNotContain("smaller tasks");
    }

    /** In a JVM with a pod's own heap, which a run of threads does not have. */
    @Test
    void aMapOfManyNarrowRowsFitsItsHeap() throws IOException {
        run(
                "- sql: SELECT range AS i FROM range(12000000)\n- repartition: {partitions: 64}",
                "--memory=1Gi",
                "--cores=1",
                "--processes");

        assertThat(output("count(*)")).isEqualTo("12000000");
    }

    private void run(String steps, String... options) throws IOException {
        Outcome outcome = attempt(steps, options);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
    }

    private Outcome attempt(String steps, String... options) throws IOException {
        Path job =
                Files.writeString(folder.resolve("job.yaml"), """
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: little}
                spec:
                  volumes: [{name: data, claimName: data}]
                  tables: [{name: input, path: data/input.parquet}]
                  steps:
                """ + (steps + "\n- write: {path: data/out}").indent(2));
        return Outcome.of(Stream.concat(
                        Stream.of("run", job.toString(), "--volume=data=" + folder),
                        options.length == 0 ? Stream.of("--memory=512Mi") : Stream.of(options))
                .toArray(String[]::new));
    }

    private void input(String query) {
        ask("COPY (" + query + ") TO " + Sql.literal(folder + "/input.parquet") + "; SELECT ''");
    }

    private String output(String value) {
        return ask("SELECT " + value + " FROM " + Sql.literal(folder + "/out/*.parquet"));
    }

    private String ask(String sql) {
        try (Database database = new Database(2L << 30, folder, List.of());
                Session session = database.connect()) {
            return session.query(sql, row -> row.getString(1)).get(0);
        }
    }
}
