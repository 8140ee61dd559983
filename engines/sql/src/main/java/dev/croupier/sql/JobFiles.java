package dev.croupier.sql;

import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.SaveMode;
import dev.croupier.crd.Limits;
import dev.croupier.crd.ReadStep;
import dev.croupier.crd.Step;
import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.FormatOptions;
import dev.croupier.files.ReadSpec;
import dev.croupier.files.Specs;
import dev.croupier.files.WriteSpec;
import dev.croupier.files.read.Source;
import dev.croupier.files.write.Output;
import dev.croupier.files.write.Value;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Footprint;
import dev.croupier.storage.Location;
import dev.croupier.storage.Parameters;
import dev.croupier.tables.JobTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Opens what a job reads and writes, and keeps each output apart from every other, and from every input that is not {@link InPlace}. */
final class JobFiles {
    private final Parameters parameters;
    private final JobEnvironment environment;
    private final Session session;
    private final Footprint footprint = new Footprint();
    private final InPlace inPlace;
    private int outputs;

    JobFiles(List<Step> steps, Parameters parameters, JobEnvironment environment, Session session) {
        inPlace = new InPlace(steps, parameters, environment);
        this.parameters = parameters;
        this.environment = environment;
        this.session = session;
    }

    Source source(ReadStep step) {
        ReadSpec read = Specs.of(step, parameters);
        // Before it is listed, or reading the job's own output would pass for a missing input.
        read.paths()
                .forEach(path -> footprint
                        .outputs()
                        .forEach(output -> environment.storages().checkNotRead(output, new Location(path))));
        Source source = new Source(read, inPlace::list, environment, session);
        source.locations().stream().filter(input -> !inPlace.covers(input)).forEach(footprint::read);
        return source;
    }

    Output write(WriteStep step, List<String> sortBy, Schema schema) {
        Output output = open(Specs.of(step, sortBy, parameters), outputs++, schema, List.of());
        output.require(() -> inPlace.checkUnchanged(output.location()));
        return output;
    }

    /** Takes a step that writes a table, which may be one that the job reads, but holds no other input or output. */
    void keepApart(WriteStep step) {
        outputs++;
        if (step.path() != null) {
            footprint.write(new Location(parameters.inWritePath(step.path())), environment.storages());
        }
    }

    /** Appends, so that a job can run again and no earlier run's rows are lost. Each row says which run it is from. */
    Output writeRejects(ReadSpec.Rejects rejects, OptionalInt table) {
        WriteSpec write = new WriteSpec(
                rejects.path(),
                Format.CSV,
                SaveMode.APPEND,
                List.of(),
                List.of(),
                0,
                new FormatOptions(Map.of(WriteSpec.MERGE_SCHEMA, true)));
        List<Value> run = List.of(
                new Value(new Column("job_uid", "VARCHAR"), Sql.literal(environment.uid())),
                new Value(
                        new Column("job_start", "TIMESTAMP WITH TIME ZONE"),
                        "TIMESTAMPTZ " + Sql.literal(environment.startTime().toString())));
        // Whether a table is opened is not known from the spec, so its number is apart from those of the steps.
        return open(write, table.isPresent() ? Limits.MAX_STEPS + table.getAsInt() : outputs++, Source.REJECTS, run);
    }

    /**
     * Completes the commit of the write steps if a driver of this job has made it, with no look at the inputs, which
     * may have gone since. Says whether there was one.
     */
    static boolean resumeOwnCommit(List<Step> steps, Parameters parameters, JobTables tables, JobOutputs job) {
        List<Optional<PublishedOutput>> inTables = new ArrayList<>();
        List<OutputCommitter> writes = new ArrayList<>();
        int number = 0;
        try {
            for (Step step : steps) {
                if (step != null && step.write() != null && tables.isTable(step.write())) {
                    inTables.add(tables.committed(step.write()));
                    number++;
                } else if (step != null && step.write() != null && step.write().path() != null) {
                    Location path =
                            new Location(parameters.inWritePath(step.write().path()));
                    OutputCommitter write = job.committer(path, SaveMode.APPEND, number++);
                    write.checkPlace();
                    writes.add(write);
                } else if (step != null && step.read() != null && step.read().badRows() != null) {
                    number++;
                }
            }
        } catch (JobFailure e) {
            // No driver got past this either.
            return false;
        }
        inTables.forEach(committed -> committed.ifPresent(job::completed));
        job.commit(writes).resumeOwn();
        return writes.size() + inTables.size() > 0
                && inTables.stream().allMatch(Optional::isPresent)
                && writes.stream().allMatch(OutputCommitter::isPublished);
    }

    private Output open(WriteSpec write, int number, Schema schema, List<Value> constants) {
        footprint.write(new Location(write.path()), environment.storages());
        return Output.open(write, number, schema, constants, environment, session);
    }
}
