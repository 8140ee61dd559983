package dev.croupier.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and Croupier write one table in turn, and after each turn must read the same rows from it. */
@Tag("extended")
class SparkTablesTest {
    private static final String COLUMNS =
            "id, part, more.%s, CAST(price AS STRING), CAST(CAST(stamp AS DATE) AS STRING)";

    private static Lake lake;
    private static SparkShell spark;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, InterruptedException {
        Settings settings = new Settings(Path.of("..").toRealPath(), folder, 1, 1);
        lake = new Lake(settings, Files.createDirectory(folder.resolve("lake")));
        spark = new SparkShell(settings, lake.folder());
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    private static void bothRead(int rows, String format, String name, String field)
            throws IOException, InterruptedException {
        String columns = COLUMNS.formatted(field);
        lake.run("- sql: SELECT " + columns + " FROM 'lake/" + format + "/" + name + "'\n- show: 1000", lake.folder());
        assertThat(spark.sql("SELECT " + columns + " FROM " + lake.inSpark(format, name)))
                .map(row -> row.replace("null", "NULL"))
                .containsExactlyInAnyOrderElementsOf(lake.shown())
                .hasSize(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            iceberg | positions | bucket(2, id), part | 'format-version' = '2', 'write.delete.mode' = 'merge-on-read'
            iceberg | vectors   | days(stamp), part   | 'format-version' = '3', 'write.delete.mode' = 'merge-on-read'
            delta   | names     | part                | 'delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = 'true', 'delta.checkpointInterval' = '2'
            delta   | ids       | part, stamp         | 'delta.columnMapping.mode' = 'id', 'delta.enableDeletionVectors' = 'true', 'delta.checkpointInterval' = '2', 'delta.checkpointPolicy' = 'v2', 'delta.enableInCommitTimestamps' = 'true'
            """)
    void aTableOfSparksTakesOurWrites(String format, String name, String partitions, String properties)
            throws IOException, InterruptedException {
        String table = lake.inSpark(format, name);
        spark.sql(
                "CREATE TABLE %s (id BIGINT NOT NULL, part STRING, more STRUCT<a: INT>, price DECIMAL(20, 2), stamp TIMESTAMP) USING %s PARTITIONED BY (%s) TBLPROPERTIES (%s)"
                        .formatted(table, format, partitions, properties));
        spark.sql(
                "INSERT INTO " + table
                        + " SELECT id, if(id % 2 = 0, 'a/b é%', NULL), struct(int(id)), id / 4, timestamp_micros(1) FROM range(0, 40, 1, 1)");
        spark.sql("DELETE FROM " + table + " WHERE id % 5 = 0");
        spark.sql("ALTER TABLE " + table + " RENAME COLUMN more.a TO b");
        bothRead(32, format, name, "b");

        String path = "lake/" + format + "/" + name;
        lake.run("""
                - sql: "SELECT * REPLACE (id + 8 AS id, {'b': -1} AS more) FROM '%1$s' WHERE id >= 28 AND id %% 2 = 0"
                - write: {path: %1$s, mode: merge, keys: [id], deleteWhen: id = 36}""".formatted(path), lake.folder());
        bothRead(35, format, name, "b");
        lake.run("- sql: SELECT 100 AS id\n- write: {path: " + path + ", mode: append}", lake.folder());
        spark.sql("DELETE FROM " + table + " WHERE id = 42");
        bothRead(35, format, name, "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta"})
    void aTableOfOursTakesSparks(String format) throws IOException, InterruptedException {
        String write = """
                - sql: "SELECT i AS id, i %% 3 AS part, {'a': i} AS more, (i / 4)::DECIMAL(20, 2) AS price, make_timestamptz(i) AS stamp FROM range(%s) t(i)"
                - write: {path: lake/%s/ours, format: %<s, partitionBy: [part], mode: %s}""";
        lake.run(write.formatted(9, format, "error"), lake.folder());
        lake.run(write.formatted(2, format, "overwritePartitions"), lake.folder());
        spark.sql("UPDATE " + lake.inSpark(format, "ours") + " SET price = 0 WHERE id = 5");
        bothRead(5, format, "ours", "a");
        lake.run(write.formatted(4, format, "overwrite"), lake.folder());
        bothRead(4, format, "ours", "a");
    }
}
