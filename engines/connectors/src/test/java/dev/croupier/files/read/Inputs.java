package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.crd.ReadStep;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Specs;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.storage.Parameters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A volume named data, and a way to read from it as a driver and its tasks do. */
abstract class Inputs {
    private static final YAMLMapper YAML = new YAMLMapper();

    @TempDir
    Path root;

    InlineRuntime runtime;
    Session session;
    private Database database;

    @BeforeEach
    void start() throws IOException {
        Path data = Files.createDirectory(root.resolve("data"));
        Path work = Files.createDirectory(root.resolve("work"));
        runtime = new InlineRuntime(work, Map.of("data", data)).withTaskSlots(4).withTaskMemory(256 << 20);
        database = new Database(256 << 20, work, List.of(data));
        session = database.connect();
    }

    @AfterEach
    void stop() {
        session.close();
        database.close();
        runtime.close();
    }

    Path write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    Path write(String name, byte[] bytes) {
        try {
            Path file = root.resolve("data").resolve(name);
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has DuckDB write a query's rows, with options for its COPY. */
    Path copy(String name, String query, String options) {
        Path file = write(name, "");
        session.execute("COPY (" + query + ") TO " + Sql.literal(file.toString()) + " (" + options + ")");
        return file;
    }

    Path parquet(String name, String query) {
        return copy(name, query, "FORMAT parquet, ROW_GROUP_SIZE 2048");
    }

    /** Opens a step, given as the fields of a YAML mapping. */
    Source open(String fields) {
        try {
            return new Source(
                    Specs.of(YAML.readValue("{" + fields + "}", ReadStep.class), new Parameters(Map.of())),
                    runtime.environment().outputs().lister()::list,
                    runtime.environment(),
                    session);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Scan scanAll(Source source) {
        return source.scan(session, Set.copyOf(source.schema().names()), List.of());
    }

    /** All the rows of a step, each with a bar between its values. */
    List<String> read(String fields) {
        Source source = open(fields);
        return rows(scanAll(source), source.schema());
    }

    List<String> rejects(String fields) {
        Source source = open(fields);

        return rows(source.scanRejects(session, List.of()), Source.REJECTS);
    }

    String columns(String fields) {
        return Sql.list(open(fields).schema().columns(), column -> column.name() + " " + column.type());
    }

    /** The reason and the message of the failure that reading a step ends in. */
    String failure(String fields) {
        JobFailure failure = catchThrowableOfType(JobFailure.class, () -> read(fields));
        assertThat(failure).as("the failure of %s", fields).isNotNull();
        return failure.reason() + ": " + failure.getMessage();
    }

    List<String> rows(Scan planned, Schema schema) {
        Scan scan = shipped(planned);
        String line = schema.columns().stream()
                .map(column -> "coalesce(" + column.identifier() + "::VARCHAR, 'NULL')")
                .collect(Collectors.joining(" || '|' || "));
        List<String> rows = new ArrayList<>();
        for (int partition = 0; partition < scan.partitions(); partition++) {
            try (OpenScan open = scan.open(
                    partition,
                    runtime.task(partition),
                    session,
                    Files.createTempDirectory(root.resolve("work"), "scan"))) {
                try {
                    if (partition == 0) {
                        assertThat(session.describe(open.query())).isEqualTo(schema);
                    }
                    rows.addAll(
                            session.query("SELECT " + line + " FROM (" + open.query() + ")", row -> row.getString(1)));
                } catch (SqlFailure e) {
                    throw open.explain(e).orElseThrow(() -> e);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return rows;
    }

    private static Scan shipped(Scan scan) {
        return SerializationUtils.roundtrip(scan);
    }
}
