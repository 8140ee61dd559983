package dev.croupier.files.write;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.Staged;
import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.files.Specs;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs write steps, each as a job of its own, against the volume {@code data}. */
abstract class WriteFixture {
    /** What a task has in a pod of 512Mi. */
    private static final long MEMORY = 190 << 20;

    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(JsonParser.Feature.ALLOW_SINGLE_QUOTES, JsonParser.Feature.ALLOW_UNQUOTED_FIELD_NAMES);

    @TempDir
    Path work;

    @TempDir
    Path data;

    InlineRuntime runtime;
    Session session;
    private Database database;
    private final Map<Output, JobOutputs> jobs = new HashMap<>();

    @BeforeEach
    void start() {
        runtime = new InlineRuntime(work, Map.of("data", data)).withTaskMemory(MEMORY);
        database = new Database(MEMORY, work, List.of(data));
        session = database.connect();
    }

    @AfterEach
    void stop() {
        session.close();
        database.close();
        runtime.close();
    }

    /** Takes the fields of the step but for its path, which is {@code data/out}, as relaxed JSON. */
    Output open(String fields, String query) throws IOException {
        WriteStep step =
                JSON.readValue("{path: 'data/out'" + (fields.isEmpty() ? "" : ", " + fields) + "}", WriteStep.class);
        JobEnvironment base = runtime.environment();
        JobEnvironment job = new JobEnvironment(
                UUID.randomUUID().toString(),
                base.startTime(),
                base.taskSlots(),
                base.taskMemory(),
                base.driverMemory(),
                base.storages(),
                base.scratch());
        Output output = Output.open(
                Specs.of(step, requireNonNullElse(step.sortBy(), List.of()), new Parameters(Map.of())),
                0,
                session.describe(query),
                List.of(),
                job,
                session);
        output.fitToExistingData();
        jobs.put(output, job.outputs());
        return output;
    }

    /** Each query is one task's rows. */
    PublishedOutput write(String fields, String... queries) throws IOException {
        return write(open(fields, queries[0]), queries);
    }

    PublishedOutput write(Output output, String... queries) throws IOException {
        try {
            Sink sink = SerializationUtils.roundtrip(output.sink());
            List<Staged> results = new ArrayList<>();
            for (String query : queries) {
                results.add(sink.write(query, runtime.task(results.size()), session));
            }
            output.accept(results);
            jobs.get(output).commit(List.of(output.committer())).publish();
            return output.committer().published();
        } finally {
            output.committer().abort();
        }
    }

    List<Path> parts() throws IOException {
        try (Stream<Path> files = Files.walk(data.resolve("out"))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    /** The parts' paths, without the job's mark. */
    List<String> names() throws IOException {
        return parts().stream()
                .map(part -> data.resolve("out").relativize(part).toString().replaceFirst("-[0-9a-f]{16}\\.", "."))
                .toList();
    }

    String text() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path part : parts()) {
            text.append(Files.readString(part));
        }
        return text.toString();
    }

    /** The first column of a query, in which {@code OUT/} stands for the output's folder. */
    List<String> select(String query) {
        return session.query(query.replace("OUT/", data.resolve("out") + "/"), row -> row.getString(1));
    }
}
