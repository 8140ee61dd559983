package dev.croupier.files.write;

import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.Parts;
import dev.croupier.commit.SaveMode;
import dev.croupier.commit.Staged;
import dev.croupier.commit.StagingAttempt;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.WriteSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;

/** The driver's side of a {@code write} step. Its failures do not name the step. */
public final class Output {
    private final WriteSpec step;
    private final Location location;
    private final FileLayout asked;
    private final Schema schema;
    private final JobEnvironment environment;
    private final Session session;
    private final OutputCommitter committer;

    /** What was asked for, with the columns of the data that the parts will lie beside. */
    private FileLayout layout;

    private Set<String> existing = Set.of();
    private Runnable requirement = () -> {};

    private Output(
            WriteSpec step,
            int outputNumber,
            Schema schema,
            List<Value> constants,
            JobEnvironment environment,
            Session session) {

        this.step = step;
        this.location = new Location(step.path());
        this.asked = FileLayout.of(step, schema, constants);
        this.layout = asked;
        this.schema = schema;
        this.environment = environment;
        this.session = session;
        committer = environment.outputs().committer(location, step.mode(), outputNumber);
    }

    /**
     * Checks the step and its path, and changes nothing. The session must stay open until publishing.
     *
     * @param constants columns to write after those of the rows
     */
    public static Output open(
            WriteSpec step,
            int outputNumber,
            Schema schema,
            List<Value> constants,
            JobEnvironment environment,
            Session session) {
        Output output = new Output(step, outputNumber, schema, constants, environment, session);
        output.rehearse();
        output.committer.checkPlace();
        return output;
    }

    public Location location() {
        return location;
    }

    public OutputCommitter committer() {
        return committer;
    }

    /** Checks what is at the path, and takes on its columns. It changes nothing there. */
    public void fitToExistingData() {
        List<String> paths = committer.checkContents();
        existing = Set.copyOf(paths);
        layout = beside(paths);
        if (step.mode() == SaveMode.OVERWRITE_PARTITIONS) {
            new ExistingData(location, paths).checkSpelling(layout.keys(), session);
        }
        if (!layout.equals(asked)) {
            rehearse();
        }
    }

    /** Has {@code check} run each time that a commit is planned, after which no other job can publish first. */
    public void require(Runnable check) {
        requirement = check;
    }

    /** Fails if what was {@linkplain #require required} no longer holds. */
    public void checkRequirement() {
        requirement.run();
    }

    /** Makes the staging folder, so the committer must then publish or abort. */
    public Sink sink() {
        return new Sink(layout, committer.begin());
    }

    /** Takes the accepted result of each task, in the order of their partitions. */
    public void accept(List<Staged> results) {
        boolean nothingToRead = existing.isEmpty() && results.stream().allMatch(result -> result.rows() == 0);
        committer.accept(new Parts(
                nothingToRead ? List.of(Uncheck.get(this::stageEmptyPart)) : results,
                layout.format().extension(),
                layout.types(),
                layout.format().spelling(),
                this::checkStillFits));
    }

    private FileLayout beside(List<String> paths) {
        if (paths.isEmpty()) {
            return asked;
        }
        ExistingData data = new ExistingData(location, paths);
        data.checkFits(asked);
        return new TableColumns(data, committer.lastWrite(), environment, session).conform(asked, step);
    }

    private void checkStillFits(List<String> paths) {
        requirement.run();
        if (!existing.containsAll(paths)
                && !List.copyOf(beside(paths).types().entrySet())
                        .equals(List.copyOf(layout.types().entrySet()))) {
            throw new JobFailure(
                    FailureReason.OUTPUT_EXISTS,
                    "another job gave " + location + " other columns while this one ran. Run this job again");
        }
    }

    /** Writes no rows to scratch, so that DuckDB refuses an option or a type before any task starts. */
    private void rehearse() {
        try {
            Uncheck.run(() -> writer((file, keys) -> Files.delete(file)).writeEmpty(schema));
        } catch (SqlFailure e) {
            throw JobFailure.invalidJob(String.valueOf(e.getMessage()));
        }
    }

    private Staged stageEmptyPart() throws IOException {
        try (StagingAttempt attempt =
                committer.begin().attempt(UUID.randomUUID().toString(), environment.storages())) {
            writer((file, keys) -> attempt.add(file, layout.folder(keys))).writeEmpty(schema);
            return attempt.finish(0);
        }
    }

    private PartWriter writer(PartWriter.Receiver receiver) {
        return new PartWriter(layout, session, environment.scratch(), environment.driverMemory(), receiver);
    }
}
