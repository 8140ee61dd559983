package dev.croupier.table.write;

import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.Staged;
import dev.croupier.commit.StagingAttempt;
import dev.croupier.crd.WriteMode;
import dev.croupier.crd.WriteStep;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Location;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.SqlFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The driver's side of a {@code write} step. Its failures do not name the step. */
public final class Output {
    private final Location location;
    private final Layout layout;
    private final Schema schema;
    private final JobEnvironment environment;
    private final Session session;
    private final OutputCommitter committer;
    private boolean joinsData;

    private Output(WriteStep step, int outputNumber, Schema schema, JobEnvironment environment, Session session) {
        if (step.path() == null) {
            throw JobFailure.invalidJob("a write needs a path");
        }
        this.location = new Location(step.path());
        this.layout = Layout.of(step, schema);
        this.schema = schema;
        this.environment = environment;
        this.session = session;
        committer = environment
                .outputs()
                .committer(location, Objects.requireNonNullElse(step.mode(), WriteMode.ERROR), outputNumber);
    }

    /** Checks the step and what is at its path, and changes nothing. The session must stay open until publishing. */
    public static Output open(
            WriteStep step, int outputNumber, Schema schema, JobEnvironment environment, Session session) {
        Output output = new Output(step, outputNumber, schema, environment, session);
        output.rehearse();
        ExistingData data = new ExistingData(output.location, output.committer.check());
        data.checkFits(output.layout);
        if (step.mode() == WriteMode.OVERWRITE_PARTITIONS) {
            data.checkSpelling(output.layout.keys(), session);
        }
        output.joinsData = !data.paths().isEmpty();
        return output;
    }

    public Location location() {
        return location;
    }

    /** Whether an earlier run of this job's driver got so far that only {@link #finishEarlier} is left. */
    public boolean isPublished() {
        return committer.isPublished();
    }

    public PublishedOutput finishEarlier() {
        return committer.finishEarlier();
    }

    /** Makes the staging folder, so {@link #publish} or {@link #abort} must follow. */
    public Sink sink() {
        return new Sink(layout, committer.begin());
    }

    /** Takes the accepted result of each task, in the order of their partitions. */
    public PublishedOutput publish(List<Staged> results) {
        boolean nothingToRead = !joinsData && results.stream().allMatch(result -> result.rows() == 0);
        return committer.publish(
                nothingToRead ? List.of(stageEmptyPart()) : results,
                layout.format().extension());
    }

    /** Leaves the path as the job found it, unless publishing has begun. It is safe at any time, and never throws. */
    public void abort() {
        committer.abort();
    }

    /** Writes no rows to scratch, so that DuckDB refuses an option or a type before any task starts. */
    private void rehearse() {
        try {
            writer((file, folder) -> Files.delete(file)).writeEmpty(schema);
        } catch (SqlFailure e) {
            throw JobFailure.invalidJob(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Staged stageEmptyPart() {
        try (StagingAttempt attempt =
                committer.begin().attempt(UUID.randomUUID().toString(), environment.storages())) {
            writer(attempt::add).writeEmpty(schema);
            return attempt.finish(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PartWriter writer(PartWriter.Receiver receiver) {
        return new PartWriter(layout, session, environment.scratch(), environment.driverMemory(), receiver);
    }
}
