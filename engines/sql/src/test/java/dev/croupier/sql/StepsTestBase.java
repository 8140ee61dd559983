package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.croupier.commit.CommitGate;
import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.Pins;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.planner.exchange.Policy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs steps, written as a user would, over a volume named {@code data}. */
abstract class StepsTestBase {
    Path data;
    InlineRuntime runtime;
    Map<String, String> parameters = Map.of();
    String catalogs = "";
    Policy policy = Policy.STANDARD;
    long taskMemory = 256 << 20;

    private Path folder;
    private Database database;
    private Session session;
    private int runs;

    @BeforeEach
    void open(@TempDir Path temporary) throws IOException {
        folder = temporary;
        data = Files.createDirectory(folder.resolve("data"));
        database = new Database(256 << 20, folder, List.of());
        session = database.connect();
    }

    @AfterEach
    void close() {
        session.close();
        database.close();
    }

    /** Adds one Parquet file for each query to the folder {@code data/name}. */
    void table(String name, String... queries) throws IOException {
        Path table = Files.createDirectories(data.resolve(name));
        for (int i = 0; i < queries.length; i++) {
            session.execute("COPY (" + queries[i] + ") TO "
                    + Sql.literal(table.resolve(i + ".parquet").toString()));
        }
    }

    /** Runs a job, and returns what it printed. */
    String run(String steps) {
        return run(steps, environment -> environment);
    }

    /** Runs one driver of a job, which calls {@code atTheGate} when it is about to commit. */
    List<PublishedOutput> drive(String steps, String uid, Pins pins, Runnable atTheGate) {
        CommitGate gate = new CommitGate() {
            @Override
            public void enter() {
                atTheGate.run();
            }

            @Override
            public void leave() {}
        };
        AtomicReference<JobOutputs> outputs = new AtomicReference<>();
        run(steps, first -> {
            outputs.set(new JobOutputs(uid, first.storages(), gate));
            return new JobEnvironment(
                    uid,
                    first.startTime(),
                    first.taskSlots(),
                    first.taskMemory(),
                    first.driverMemory(),
                    first.storages(),
                    first.scratch(),
                    outputs.get(),
                    pins);
        });
        return outputs.get().published();
    }

    private String run(String steps, UnaryOperator<JobEnvironment> environment) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try (InlineRuntime fresh = new InlineRuntime(folder.resolve("run" + runs++), Map.of("data", data))) {
            runtime = fresh.withTaskMemory(taskMemory);
            StepsProgram.run(
                    JobSpecs.of(
                            catalogs.isEmpty() ? steps : "catalogs: " + catalogs + "\nsteps:\n" + steps.indent(2),
                            parameters),
                    environment.apply(fresh.environment()),
                    fresh,
                    new PrintStream(printed, true, StandardCharsets.UTF_8),
                    policy);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    /** The rows that the steps give, in order, with commas between the values. */
    List<String> rows(String steps) {
        return run(steps + "\n- show: 10000")
                .lines()
                .filter(line -> line.startsWith("|"))
                .skip(1)
                .map(line -> line.substring(1, line.length() - 1).strip().replaceAll(" *\\| *", ","))
                .toList();
    }

    JobFailure failure(String steps) {
        JobFailure failure = catchThrowableOfType(JobFailure.class, () -> run(steps));
        assertThat(failure).isNotNull();
        return failure;
    }

    /** Runs a statement, in which {@code data/} starts a path on the volume. */
    void execute(String sql) {
        session.execute(sql.replace("'data/", "'" + data + "/"));
    }

    /** One text column of a query, in which {@code data/} starts a path on the volume. */
    List<String> query(String sql) {
        return session.query(sql.replace("'data/", "'" + data + "/"), row -> row.getString(1));
    }
}
