package dev.croupier.planner.task;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.RowCounters;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.CrashNote;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.files.read.OpenScan;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens one partition's inputs in the slot's database, and hands the query over them to the end of the stage. */
public final class PipelineRunner {
    /** SQL for the number of the task's partition within its stage. */
    public static final String PARTITION = "getvariable('partition')";

    /** What a stage does with its rows. */
    interface Consumer<T> {
        T consume(String query, Session session) throws IOException;
    }

    private final Pipeline.Slice slice;
    private final TaskContext task;
    private final Session session;
    private final Map<String, OpenScan> opened = new LinkedHashMap<>();

    /** What each opened input has read of its table. */
    private final List<Long> rowsRead = new ArrayList<>();

    private PipelineRunner(Pipeline.Slice slice, TaskContext task, Session session) {
        this.slice = slice;
        this.task = task;
        this.session = session;
    }

    static <T> T run(Pipeline pipeline, TaskContext task, Consumer<T> consumer) throws IOException {
        Database database = task.slotResource(
                Database.class,
                () -> new Database(
                        task.engineMemory(), task.slotFolder(), task.storages().volumeFolders()));
        try (Session session = database.connect();
                SpillWatch spill = new SpillWatch(database.spillFolder())) {
            task.onCancel(session::cancel);
            PipelineRunner runner = new PipelineRunner(pipeline.slice(task.partition()), task, session);
            Pipeline.Branch branch = runner.slice.branch();
            new TaskSettings(
                            task.engineMemory(),
                            pipeline.memoryPressure(),
                            branch.columns(),
                            branch.inputs().size())
                    .applyTo(database);
            if (branch.sql().contains(PARTITION)) {
                session.execute("SET VARIABLE partition = " + task.partition());
            }
            try (CrashNote unused = CrashNote.during(runner.steps())) {
                database.counters().reset();
                T result = runner.openRestAndRun(consumer);
                runner.reportRows(database.counters());
                task.metrics().addSpilled(spill.peakBytes());
                return result;
            }
        }
    }

    private <T> T openRestAndRun(Consumer<T> consumer) throws IOException {
        List<Input> inputs = slice.branch().inputs();
        try {
            if (opened.size() == inputs.size()) {
                return consume(consumer);
            }
            Input input = inputs.get(opened.size());
            String name = Input.name(opened.size());
            Path folder = Files.createDirectory(task.scratch().resolve(name));
            long before = task.metrics().recordsRead();
            try (OpenScan open = input.open(slice.partition(), task, session, folder)) {
                rowsRead.add(task.metrics().recordsRead() - before);
                opened.put(name, open);
                return openRestAndRun(consumer);
            }
        } catch (SqlFailure failure) {
            throw classify(failure);
        }
    }

    private void reportRows(RowCounters counters) {
        for (RowCount count : slice.branch().counts()) {
            long rows = switch (count.source()) {
                case INPUT -> rowsRead.get(count.index());
                case COUNTER -> counters.get(count.index());
            };
            task.metrics().addStepRows(count.step(), count.isInEveryTask() && slice.partition() > 0 ? 0 : rows);
        }
    }

    private <T> T consume(Consumer<T> consumer) throws IOException {
        try {
            return consumer.consume(Input.statement(opened, slice.branch().sql()), session);
        } catch (JobFailure failure) {
            List<StepLabel> steps = slice.branch().steps();
            throw failure.atStep(steps.get(steps.size() - 1).toString());
        }
    }

    /** Returns a failure that would repeat or that more memory would mend, and throws any other. */
    private RuntimeException classify(SqlFailure failure) throws IOException {
        String steps = steps();
        String message = String.valueOf(failure.getMessage());
        if (failure.kind() == SqlFailure.Kind.OUT_OF_MEMORY) {
            return hotKey().orElseGet(() -> new TaskOutOfMemory(
                    steps + ": " + message.lines().findFirst().orElse(message), failure));
        }
        for (OpenScan input : opened.values()) {
            Optional<JobFailure> explained = input.explain(failure);
            if (explained.isPresent()) {
                return explained.get();
            }
        }
        return switch (failure.kind()) {
            case CONVERSION, VALUE ->
                opened.size() == slice.branch().inputs().size()
                        ? new Blame(slice.branch(), opened, session, message).failure()
                        : JobFailure.badData(message).atStep(steps);
            case STATEMENT -> JobFailure.invalidJob(message).atStep(steps);
            default -> throw new IOException(steps + ": " + message, failure);
        };
    }

    private Optional<TaskOutOfMemory> hotKey() {
        try {
            return slice.branch().groups().stream()
                    .flatMap(groups -> session
                            .query(
                                    Input.statement(
                                            opened,
                                            groups.largest(slice.branch().sql())),
                                    row -> new HeldGroups.Largest(row.getString(1), row.getLong(2)))
                            .stream()
                            .flatMap(largest -> groups.blame(largest, task.engineMemory()).stream()))
                    .findFirst();
        } catch (SqlFailure alsoFails) {
            return Optional.empty();
        }
    }

    /** DuckDB does not say which part of a statement it is at, so this names all the steps fused in it. */
    private String steps() {
        return StepLabel.oneOf(slice.branch().steps());
    }
}
