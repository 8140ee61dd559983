package dev.croupier.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One job writes many outputs, and DuckDB and Spark are pointed at their folders. */
@Tag("extended")
class ReadBackTest {
    private static final String BIG = "12345678901234567890123456789012345678";
    private static final List<String> CITIES = Arrays.asList("a/b=c", "50% +", "München", "NULL", "x,\"y\"", null);

    /** A value that is written to Parquet, with the type and text that each reader should give it. */
    record Value(String sql, String duckDb, String spark) {}

    private static final List<Value> VALUES = List.of(
            new Value("true", "BOOLEAN true", "boolean true"),
            new Value("-5::TINYINT", "TINYINT -5", "tinyint -5"),
            new Value(
                    "18446744073709551615::UBIGINT",
                    "UBIGINT 18446744073709551615",
                    "decimal(20,0) 18446744073709551615"),
            new Value(BIG + "::HUGEINT", "DECIMAL(38,0) " + BIG, "decimal(38,0) " + BIG),
            new Value(
                    "struct_pack(n := [7::HUGEINT])",
                    "STRUCT(n DECIMAL(38,0)[]) {'n': [7]}",
                    "struct<n:array<decimal(38,0)>> {[7]}"),
            new Value("map([1], [0.5::FLOAT])", "MAP(INTEGER, FLOAT) {1=0.5}", "map<int,float> {1 -> 0.5}"),
            new Value("[1, 2]::INTEGER[2]", "INTEGER[] [1, 2]", "array<int> [1, 2]"),
            new Value("12.50", "DECIMAL(4,2) 12.50", "decimal(4,2) 12.50"),
            new Value("'ab'::BLOB", "BLOB ab", "binary ab"),
            new Value("DATE '1500-03-01'", "DATE 1500-03-01", "date 1500-03-01"),
            new Value(
                    "TIMESTAMP '2024-03-01 10:20:30.000004'",
                    "TIMESTAMP 2024-03-01 10:20:30.000004",
                    "timestamp_ntz 2024-03-01 10:20:30.000004"),
            new Value(
                    "TIMESTAMP_MS '2024-03-01 10:20:30.004'",
                    "TIMESTAMP 2024-03-01 10:20:30.004",
                    "timestamp_ntz 2024-03-01 10:20:30.004"),
            new Value(
                    "TIMESTAMPTZ '2024-03-01 10:20:30+02'",
                    "TIMESTAMP WITH TIME ZONE 2024-03-01 08:20:30+00",
                    "timestamp 2024-03-01 08:20:30"),
            new Value("TIME '10:20:30'", "TIME 10:20:30", "time(6) 10:20:30"),
            new Value("TIMETZ '10:20:30+02'", "VARCHAR 10:20:30+02", "string 10:20:30+02"),
            new Value("-INTERVAL 1 MICROSECOND", "VARCHAR -00:00:00.000001", "string -00:00:00.000001"),
            new Value("'b'::ENUM('a', 'b')", "VARCHAR b", "string b"),
            new Value("'[1]'::JSON", "JSON [1]", "string [1]"),
            new Value("1::VARIANT", "VARIANT 1", "variant 1"),
            new Value("NULL", "\"NULL\"", "int"),
            new Value(
                    "repeat('a', 32)::UUID",
                    "VARCHAR aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa",
                    "string aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"));

    /** The folder, format and further fields of each write of the table. */
    private static final List<Arguments> TABLES = List.of(
            Arguments.of("plain", "parquet", ""),
            Arguments.of("plain", "csv", ""),
            Arguments.of("plain", "json", ""),
            Arguments.of("partitioned", "parquet", "partitionBy: [day, city]"),
            Arguments.of("partitioned", "csv", "partitionBy: [day, city]"),
            Arguments.of("partitioned", "json", "partitionBy: [day, city]"),
            Arguments.of("zstd", "parquet", "options: {compression: zstd}"),
            Arguments.of("lz4", "parquet", "options: {compression: lz4}"),
            Arguments.of("gzip", "csv", "options: {compression: gzip}"),
            Arguments.of("gzip", "json", "options: {compression: gzip}"));

    @TempDir
    static Path data;

    private static SparkSession spark;
    private static Connection duckDb;

    @BeforeAll
    static void runTheJob() throws Exception {
        Files.write(
                data.resolve("cities.txt"),
                IntStream.range(0, CITIES.size())
                        .mapToObj(id -> id + Objects.requireNonNullElse(CITIES.get(id), ""))
                        .toList());
        StringBuilder job = new StringBuilder("""
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: read-back}
                spec:
                  volumes: [{name: data, claimName: data}]
                  steps:
                    - {name: lines, read: {path: data/cities.txt, minPartitions: 2}}
                    - write: {path: data/text, format: text}
                    - name: cities
                      from: lines
                      select:
                        - line[1]::BIGINT AS id
                        - nullif(line[2:], '') AS city
                        - DATE '2024-03-01' AS day
                        - 9007199254740993::HUGEINT AS total
                        - TIMESTAMP '2024-03-01 10:20:30' AS seen
                    - filter: id < 0
                    - write: {path: data/empty}
                    - {name: one, from: lines, limit: 1}
                """);
        TABLES.forEach(table -> job.append(
                "    - {from: cities, write: {path: data/%s-%s, format: %2$s, %s}}\n".formatted(table.get())));
        for (Value value : VALUES) {
            job.append("    - {from: one, select: [\"%s AS x\"]}\n    - write: {path: data/value%s}\n"
                    .formatted(value.sql(), VALUES.indexOf(value)));
        }
        Path file = Files.writeString(data.resolve("job.yaml"), job);
        new Command(List.of("../croupier", "run", file.toString(), "--volume=data=" + data)).run(data.resolve("log"));
        spark = LocalSpark.start(1, data);
        spark.conf().set("spark.sql.timeType.enabled", true);
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterAll
    static void stop() throws SQLException {
        spark.stop();
        duckDb.close();
    }

    static List<Value> values() {
        return VALUES;
    }

    static List<Arguments> tables() {
        return TABLES;
    }

    @ParameterizedTest
    @MethodSource("values")
    void bothReadAParquetValueWithItsType(Value value) throws SQLException {
        Path folder = data.resolve("value" + VALUES.indexOf(value));
        List<String> duck = duckDb("SELECT concat_ws(' ', typeof(x), x::VARCHAR) FROM '" + folder + "/**/*.parquet'");

        assertThat(spark(spark.read().parquet(folder.toString()), "concat_ws(' ', typeof(x), string(x))"))
                .containsExactly(value.spark());
        assertThat(duck).containsExactly(value.duckDb());
    }

    @ParameterizedTest
    @MethodSource("tables")
    void bothReadATableAndInferItsTypes(String name, String format) throws SQLException {
        Path folder = data.resolve(name + "-" + format);
        List<String> expected = IntStream.range(0, CITIES.size())
                .mapToObj(id -> id + "|" + Objects.requireNonNullElse(CITIES.get(id), "none")
                        + "|2024-03-01|9007199254740994|2024-03-01 10:20:30")
                .toList();
        String row = "concat_ws('|', id, coalesce(city, 'none'), day::DATE, total + 1, seen)";
        DataFrameReader reader = spark.read()
                .format(format)
                .options(Map.of("header", "true", "inferSchema", "true", "escape", "\"", "inferTimestamp", "true"));
        Dataset<Row> table = reader.load(folder.toString());
        String files = " FROM '" + folder + "/**/*." + format + (name.equals("gzip") ? ".gz'" : "'");

        assertThat(spark(table, row)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(spark(table, "typeof(seen)")).allMatch(type -> type.startsWith("timestamp"));
        assertThat(duckDb("SELECT " + row + files)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(duckDb("SELECT concat_ws(' ', typeof(id), typeof(day), typeof(seen))" + files))
                .containsOnly("BIGINT DATE TIMESTAMP");
    }

    @Test
    void bothReadText() throws IOException, SQLException {
        List<String> lines = Files.readAllLines(data.resolve("cities.txt"));

        assertThat(spark(spark.read().text(data + "/text"), "value")).containsExactlyInAnyOrderElementsOf(lines);
        assertThat(duckDb(
                        "SELECT unnest(string_split(content[:-2], chr(10))) FROM read_text('" + data + "/text/*.txt')"))
                .isEqualTo(lines);
    }

    @Test
    void bothSeeTheColumnsOfAnOutputWithNoRows() throws SQLException {
        assertThat(spark(spark.read().parquet(data + "/empty"), "string(count(city))"))
                .containsExactly("0");
        assertThat(duckDb("SELECT count(city) FROM '" + data + "/empty/*.parquet'"))
                .containsExactly("0");
    }

    private static List<String> spark(Dataset<Row> table, String expression) {
        return table.selectExpr(expression).collectAsList().stream()
                .map(row -> row.getString(0))
                .toList();
    }

    private static List<String> duckDb(String query) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            try (ResultSet result = statement.executeQuery(query)) {
                List<String> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(result.getString(1));
                }
                return rows;
            }
        }
    }
}
