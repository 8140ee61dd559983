package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The jobs in benchmarks/tpch give the answers that the data generator ships for scale factor 0.01. */
@Tag("slow")
class TpchTest {
    private static final List<String> SHUFFLING_VERBS = List.of("aggregate", "join", "window", "sort");
    private static final YAMLMapper YAML = new YAMLMapper();

    @TempDir
    static Path folder;

    private static Database database;
    private static Session session;

    @BeforeAll
    static void generateTables() throws IOException {
        database = new Database(256 << 20, folder, List.of());
        session = database.connect();
        Files.createDirectory(folder.resolve("results"));
        for (TpchTable<?> table : TpchTable.getTables()) {
            generate(table);
        }
    }

    @AfterAll
    static void close() {
        session.close();
        database.close();
    }

    static Stream<Arguments> queries() {
        return IntStream.rangeClosed(1, 22)
                .boxed()
                .flatMap(query -> Stream.of(Arguments.of(query, 1), Arguments.of(query, 7)));
    }

    @ParameterizedTest(name = "query {0} in {1} partitions")
    @MethodSource("queries")
    void givesTheShippedAnswer(int query, int partitions) throws IOException {
        String name = "q%02d".formatted(query);
        JsonNode job =
                YAML.readTree(Path.of("../benchmarks/tpch", name + ".yaml").toFile());
        for (JsonNode step : job.at("/spec/steps")) {
            SHUFFLING_VERBS.stream()
                    .filter(step::has)
                    .forEach(verb -> ((ObjectNode) step.get(verb)).put("partitions", partitions));
            if (step.get("read") instanceof ObjectNode read) {
                read.put("minPartitions", partitions);
            }
        }
        Outcome outcome = Outcome.run(
                Files.writeString(folder.resolve("job.yaml"), YAML.writeValueAsString(job)), "--cores", "2");
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.status().stages()).anyMatch(stage -> stage.tasks().total() == partitions);

        String files = Sql.literal(folder.resolve("results").resolve(name) + "/*.parquet");
        List<Column> columns = session.describe("FROM " + files).columns();
        List<String> rows = session.query(
                "SELECT concat_ws('|', "
                        + Sql.list(columns, column -> "coalesce(" + column.identifier() + "::VARCHAR, 'null')")
                        + ") FROM " + files,
                row -> row.getString(1));
        List<String> answer = answer(query);
        assertThat(rows).hasSameSizeAs(answer);
        for (int row = 0; row < rows.size(); row++) {
            List<String> values = List.of(rows.get(row).split("\\|"));
            List<String> expected = List.of(answer.get(row).split("\\|"));
            assertThat(values).hasSameSizeAs(expected);
            for (int column = 0; column < values.size(); column++) {
                assertValue(columns.get(column), values.get(column), expected.get(column));
            }
        }
    }

    /** Averages and ratios are doubles, which the answers give rounded. All else is exact. */
    private static void assertValue(Column column, String value, String expected) {
        if (expected.equals("null") || !column.type().matches("DOUBLE|DECIMAL.*")) {
            assertThat(value.strip()).isEqualTo(expected.strip());
            return;
        }
        BigDecimal wanted = new BigDecimal(expected);
        BigDecimal got = new BigDecimal(value);
        assertThat(
                        column.type().equals("DOUBLE")
                                ? got.setScale(Math.max(2, wanted.scale()), RoundingMode.HALF_UP)
                                : got)
                .as(column.name())
                .isEqualByComparingTo(wanted);
    }

    private static List<String> answer(int query) throws IOException {
        try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + query + ".result")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--") && !line.isBlank())
                    .toList();
        }
    }

    /** Seven files for each table, so that a read can have seven tasks. */
    private static <E extends TpchEntity> void generate(TpchTable<E> table) throws IOException {
        List<String> lines = new ArrayList<>();
        table.createGenerator(0.01, 1, 1)
                .forEach(entity -> lines.add(entity.toLine().replaceFirst("\\|$", "")));
        Path target = Files.createDirectories(folder.resolve("tables").resolve(table.getTableName()));
        session.execute(
                "CREATE OR REPLACE TEMPORARY TABLE generated AS FROM read_csv(%s, delim = '|', header = false, columns = {%s})"
                        .formatted(
                                Sql.literal(Files.write(folder.resolve("lines"), lines)
                                        .toString()),
                                Sql.list(
                                        table.getColumns(),
                                        column -> column.getColumnName() + ": '" + type(column) + "'")));
        for (int file = 0; file < 7; file++) {
            session.execute("COPY (FROM generated WHERE rowid % 7 = " + file + ") TO "
                    + Sql.literal(target.resolve(file + ".parquet").toString()));
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DOUBLE -> "DECIMAL(15,2)";
            default -> column.getType().getBase().name();
        };
    }
}
