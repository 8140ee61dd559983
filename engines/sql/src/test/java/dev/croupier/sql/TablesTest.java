package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for a table of either format, as steps read and write it. */
@ParameterizedClass
@ValueSource(strings = {"iceberg", "delta"})
class TablesTest extends StepsTestBase {
    private static final String ALL_TYPES = """
            SELECT true AS yes, -1::TINYINT AS tiny, 2::SMALLINT AS small, 3 AS int, 4::BIGINT AS big, 1.5::FLOAT AS float,
                   'nan'::DOUBLE AS double, 1.25::DECIMAL(4,2) AS narrow, -1.5::DECIMAL(30,5) AS wide, DATE '1500-02-03' AS day,
                   TIMESTAMP '1969-12-31 23:59:59.999999' AS local, TIMESTAMPTZ '2024-01-01 00:00:00.000001+00' AS instant,
                   'é/%+ =' AS "tëxt", '\\xFF'::BLOB AS bytes, [{'a': 1, 'b': ['x']}, NULL] AS list, MAP {'k': {'v': 1}} AS map""";

    private final String format;

    TablesTest(String format) {
        this.format = format;
    }

    /** Writes the rows of a query to {@code data/t}. */
    private String write(String query, String fields) {
        return "- sql: \"" + query.replace("\\", "\\\\").replace("\"", "\\\"").replace('\n', ' ')
                + "\"\n- write: {path: data/t, format: " + format + ", " + fields + "}\n";
    }

    private List<String> read(String query) {
        return rows("- sql: |\n" + query.replace("FROM t", "FROM 'data/t'").indent(4));
    }

    private List<String> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.map(Path::toString)
                    .filter(name -> name.matches(".*/part-.*parquet"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void everyTypeComesBackAsItWent() {
        run(write(ALL_TYPES, ""));
        assertThat(read("FROM t")).isEqualTo(read(ALL_TYPES)).hasSize(1);
    }

    @Test
    void andSoDoesEveryTypeOfKey() {
        run(write(
                ALL_TYPES + " UNION ALL BY NAME SELECT 5 AS big",
                "partitionBy: ['yes', tiny, int, float, double, narrow, wide, day, local, instant, tëxt]"));
        assertThat(read("FROM t ORDER BY big"))
                .isEqualTo(read(ALL_TYPES + " UNION ALL BY NAME SELECT 5 AS big ORDER BY big"));
    }

    @Test
    void eachModeLeavesWhatItSays() {
        run(write("SELECT i AS id, i % 2 AS part FROM range(4) t(i)", "partitionBy: [part]"));
        assertThat(failure(write("SELECT 9 AS id, 0 AS part", ""))).hasMessageContaining("data/t already holds data");

        run("[{sql: 'SELECT 2 AS PART, 4 AS id'}, {write: {path: data/t, mode: append}}]");
        run(write("SELECT 7 AS id, 1 AS part", "mode: overwritePartitions"));
        assertThat(read("FROM t ORDER BY id")).containsExactly("0,0", "2,0", "4,2", "7,1");

        run(write("SELECT 1 AS id, 1 AS part WHERE false", "mode: overwritePartitions"));
        assertThat(read("SELECT count(*) FROM t")).containsExactly("4");
        run(write("SELECT 8 AS id", "mode: overwrite"));
        assertThat(read("FROM t")).containsExactly("8,NULL");
        run(write("SELECT 8 AS id WHERE false", "mode: overwrite"));
        assertThat(read("FROM t")).isEmpty();
    }

    @Test
    void aMergeRewritesOnlyTheFilesThatHoldAChangedKey() throws IOException {
        String merge = "mode: merge, keys: [id], deleteWhen: op = 'D'";
        run(write(
                "SELECT nullif(i, 5) AS id, 'old' AS name, i // 2 AS part FROM range(6) t(i)", "partitionBy: [part]"));
        List<String> files = rows("- read: {path: data/t, filenameColumn: file}\n- filter: id = 2\n- select: [file]");

        run(write(
                "FROM (VALUES (0, 'moved', 7, 'U'), (1, NULL, NULL, 'D'), (NULL, 'new', 2, NULL), (8, 'new', 1, 'I'), (9, '', 1, 'D')) v(id, name, part, op)",
                merge));

        assertThat(read("FROM t ORDER BY id"))
                .containsExactly("0,moved,7", "2,old,1", "3,old,1", "4,old,2", "8,new,1", "NULL,new,2");
        assertThat(rows("- read: {path: data/t, filenameColumn: file}\n- filter: id = 2\n- select: [file]"))
                .isEqualTo(files);
    }

    @Test
    void andLooksForKeysOnlyInTheFilesThatMayHoldThem() throws IOException {
        run(write("SELECT i AS id, i // 1000 AS part FROM range(5000) t(i)", "partitionBy: [part]"));
        table("changes", "SELECT 1500::BIGINT AS id, 1::BIGINT AS part");
        run(write("FROM 'data/changes'", "mode: merge, keys: [id]"));
        assertThat(runtime.metrics().recordsRead()).isBetween(2000L, 2100L);
    }

    @Test
    void aMergeRefusesWhatWouldLoseAValue() throws IOException {
        String merge = "mode: merge, keys: [id]";
        run(write("SELECT 1 AS id, 'a' AS name", merge));
        List<String> files = dataFiles();

        assertThat(failure(write("SELECT unnest([1, 1.0]) AS id, 'b' AS name", merge)))
                .hasMessageContaining("several rows have the same keys");
        assertThat(failure(write("SELECT 1 AS id", merge))).hasMessageContaining("lack the column name");
        assertThat(failure(write("SELECT 1 AS id, 'b' AS name, 2 AS more", merge)))
                .hasMessageContaining("has no column more");
        assertThat(failure(write("SELECT 1.5 AS id, 'b' AS name", merge))).hasMessageContaining("would change");
        assertThat(failure(write("SELECT 1 AS id, 'b' AS name", "mode: merge"))).hasMessageContaining("needs keys");
        assertThat(read("FROM t")).containsExactly("1,a");
        assertThat(dataFiles()).isEqualTo(files);
    }

    @Test
    void aJobMayReadTheTableThatItWritesFromItsFirstDay() {
        String day = """
                - read: {path: data/t, allowEmpty: true, columns: [n BIGINT]}
                - sql: FROM input UNION ALL SELECT count(*) FROM input
                - write: {path: data/t, format: %s, mode: overwrite}
                """.formatted(format);
        // Past a checkpoint of Delta's.
        IntStream.range(0, 12).forEach(unused -> run(day));
        assertThat(read("SELECT count(*), max(n) FROM t")).containsExactly("12,11");
        assertThat(failure(day + "- sql: FROM 'data/t'\n- show: 1"))
                .hasMessageContaining("after the step that writes it");
    }

    @Test
    void asOfTakesAVersionOrATime() throws InterruptedException {
        run(write("SELECT 1 AS n", ""));
        read("FROM t");
        long first = runtime.pins().of("data/t").orElseThrow();
        Instant between = Instant.now();
        Thread.sleep(2);
        run(write("SELECT 2 AS n", "mode: overwrite"));

        assertThat(rows("- read: {path: data/t, asOf: " + first + "}")).containsExactly("1");
        assertThat(rows("- read: {path: data/t, asOf: '" + between + "'}")).containsExactly("1");
        assertThat(rows("- read: {path: data/t, asOf: 2999-01-01}")).containsExactly("2");
        assertThat(failure("- read: {path: data/t, asOf: 2001-01-01}\n- show: 1"))
                .hasMessageContaining("as old as 2001");
        assertThat(failure("- read: {path: data/t, asOf: 77}\n- show: 1")).hasMessageContainingAll("data/t", "77");
        assertThat(failure("- read: {path: data/t, asOf: monday}\n- show: 1"))
                .hasMessageContaining("asOf is a version");
    }

    @Test
    void aFilterOpensOnlyTheFilesThatMayHoldItsRows() {
        run(write("""
                SELECT i AS id, i // 10 AS part, repeat('x', 40) || i AS long, chr(65 + i::INT) AS short, DATE '2024-01-01' + i::INT AS day,
                       TIMESTAMPTZ '2024-01-01 00:00:00.000999+00' + to_days(i) AS instant FROM range(30) t(i)""", "partitionBy: [part]"));
        Map.of(
                        "id = 15", "1 of 10",
                        "id IN (1, 29, NULL)", "2 of 20",
                        "id > 8.5", "21 of 30",
                        "part % 2 = 1", "10 of 10",
                        "short >= 'U'", "10 of 10",
                        "short = 'a' COLLATE nocase", "1 of 30",
                        "long = repeat('x', 40) || '7'", "1 of 30",
                        "day BETWEEN '2024-01-12' AND '2024-01-13'", "2 of 10",
                        "instant = '2024-01-10 00:00:00.000999+00'", "1 of 10",
                        "id < -1", "0 of 0")
                .forEach((condition, expected) -> assertThat(read("SELECT id FROM t WHERE " + condition)
                                        .size() + " of " + runtime.metrics().recordsRead())
                        .as(condition)
                        .isEqualTo(expected));
    }

    @Test
    void aLargeFileIsReadInPartsThatHaveEachRowOnce() {
        run(write("SELECT i FROM range(400000) t(i)", ""));
        assertThat(
                        rows(
                                "- read: {path: data/t, minPartitions: 3}\n- sql: SELECT count(*), count(DISTINCT i) FROM input"))
                .containsExactly("400000,400000");
    }

    @Test
    void aMergeRefusesToLoseANestedValue() {
        run(write("SELECT 1 AS id, [{'a': 1, 'b': 2}] AS more", ""));
        assertThat(failure(write("SELECT 1 AS id, [{'a': 1}] AS more", "mode: merge, keys: [id]")))
                .hasMessageContaining("lack the column more.b");
    }

    @Test
    void aJobThatFailsLeavesNothing() {
        assertThat(failure(write("SELECT 1 AS n, 2 AS part", "partitionBy: [part]") + "- assert: {that: n = 0}"))
                .hasMessageContaining("n = 0");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void plainFilesAndTablesDoNotMix() throws IOException {
        table("t", "SELECT 1 AS n");
        assertThat(failure(write("SELECT 1 AS n", "mode: overwrite"))).hasMessageContaining("is no table");
        assertThat(failure("- read: {path: data/t, asOf: 1}\n- show: 1"))
                .hasMessageContaining("not one Iceberg or Delta table");
        Files.delete(data.resolve("t/0.parquet"));

        run(write("SELECT 1 AS n", ""));
        assertThat(failure(write("SELECT 1 AS n", "").replace("data/t", "data/t/day=1")))
                .hasMessageContaining("lies in the table data/t");
        assertThat(failure("- read: {path: data/t, format: parquet}\n- show: 1"))
                .hasMessageContaining("as plain files");
        assertThat(failure("[{sql: SELECT 1 AS n}, {write: {path: data/t, format: parquet, mode: append}}]"))
                .hasMessageContaining("which it keeps");
        assertThat(failure("[{sql: SELECT 1 AS n}, {write: {path: data/u, mode: merge, keys: [n]}}]"))
                .hasMessageContaining("are for a table");
    }

    @Test
    void aTableThatWasMovedIsReadAndWrittenWhereItIs() throws IOException {
        run(write("SELECT 1 AS n", ""));
        Files.move(data.resolve("t"), data.resolve("ü %20+"));
        run("[{sql: SELECT 2 AS n}, {write: {path: data/ü %20+, mode: append}}]");
        assertThat(rows("- read: {path: data/ü %20+}")).containsExactlyInAnyOrder("1", "2");
        assertThat(data.resolve("t")).doesNotExist();
    }
}
