package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

/** A long query gives what one DuckDB does, whichever of its pods die on the way. */
class SqlTest {
    private static final List<String> TABLES = List.of("store_sales", "catalog_sales", "web_sales", "item", "date_dim");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @AutoClose
    final Bucket bucket = new Bucket();

    @Test
    void tpcdsQuery14OutlivesItsPods(@TempDir Path folder) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement();
                InputStream text = getClass().getResourceAsStream("/tpcds/q14a.sql")) {
            String query = new String(text.readAllBytes(), UTF_8);
            for (String table : TABLES) {
                generate(Table.getTable(table), duck, folder);
            }
            String tables = TABLES.stream()
                    .map(table -> "  - {name: %1$s, path: 's3://${bucket}/%1$s'}\n".formatted(table))
                    .collect(joining());

            SubmittedJob job = sandbox.submit(
                    "q14",
                    bucket.settings() + """
                    executors: {max: 2, memory: 512Mi}
                    driver: {memory: 512Mi}
                    shuffle: {partitions: 2}
                    tables:
                    %ssteps:
                      - sql: |
                    %s  - assert: {rows: {min: 1}}
                      - write: {path: 's3://${bucket}/result'}
                    """.formatted(tables, query.strip().indent(6)));
            awaitStages(job, 2);
            job.kill("executor");
            awaitStages(job, 5);
            List.of("shuffle-server", "driver").forEach(job::kill);
            awaitStages(job, 8);
            job.kill("executor");
            ShuffleJobStatus status = job.awaitComplete(Duration.ofMinutes(5));

            assertThat(succeeded(status)).isGreaterThanOrEqualTo(10);
            Path parts = Files.createDirectory(folder.resolve("result"));
            bucket.keys("result/part-").forEach(key -> bucket.download(key, folder.resolve(key)));
            assertThat(rows(duck, "FROM '" + parts + "/*.parquet'"))
                    .hasSize(100)
                    .isEqualTo(rows(duck, query));
        }
    }

    private static void awaitStages(SubmittedJob job, int count) {
        eventually(count + " stages")
                .pollInterval(Duration.ofMillis(50))
                .until(job::status, status -> status != null && succeeded(status) >= count);
    }

    private static long succeeded(ShuffleJobStatus status) {
        return status.stagesOrEmpty().stream()
                .filter(stage -> stage.state().equals("Succeeded"))
                .count();
    }

    /** Creates it in the database, and in the bucket. */
    private void generate(Table table, Statement duck, Path folder) throws SQLException, IOException {
        List<String> lines = new ArrayList<>();
        for (List<List<String>> rows : Results.constructResults(
                table, Session.getDefaultSession().withScale(0.01).withTable(table))) {
            lines.add(rows.get(0).stream()
                    .map(value -> requireNonNullElse(value, ""))
                    .collect(joining("|")));
        }
        String columns = Stream.of(table.getColumns())
                .map(column -> column.getName() + ": '" + type(column.getType().getBase()) + "'")
                .collect(joining(", "));
        Path file = folder.resolve("table.parquet");
        duck.execute(
                "CREATE TABLE %1$s AS FROM read_csv('%2$s', delim = '|', quote = '', header = false, columns = {%3$s}); COPY %1$s TO '%4$s'"
                        .formatted(table.getName(), Files.write(folder.resolve("lines"), lines), columns, file));
        bucket.put(table.getName() + "/0.parquet", RequestBody.fromFile(file));
    }

    private static String type(ColumnType.Base base) {
        return base == ColumnType.Base.IDENTIFIER ? "BIGINT" : base.name();
    }

    private static List<String> rows(Statement duck, String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = duck.executeQuery("SELECT concat_ws('|', *COLUMNS(*)) FROM (" + query + ")")) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }
}
