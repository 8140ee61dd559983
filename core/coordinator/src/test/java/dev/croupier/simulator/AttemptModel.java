package dev.croupier.simulator;

import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.Failure;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.simulator.Stage.Trait;
import java.util.function.Consumer;

/** One attempt in an executor: it gets its code, reads, computes for a while, and writes or sends what it made. */
final class AttemptModel {
    private static final int TRIES_TO_REACH_THE_DRIVER = 6;

    final Task task;
    final long startTime;
    private final ExecutorModel executor;
    private final World world;
    private Stage stage;
    private boolean ended;

    /** Whether its executor has been told to cancel it. */
    boolean unwanted;

    AttemptModel(ExecutorModel executor, Task task) {
        this.executor = executor;
        this.task = task;
        world = executor.world;
        startTime = world.now();
    }

    void start() {
        stage = executor.code.get(task.getCodeId());
        if (stage != null) {
            world.faults.opportunity();
            new Reader(this, stage, executor, input -> executor.after(world.faults.taskMillis(), () -> compute(input)))
                    .locate(task.getInputsList());
            return;
        }
        GetCodeRequest request =
                GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build();
        new Call<Chunk>(executor, (operator, reply) -> operator.coordinator.executors.getCode(request, reply))
                .onRefusal(code -> disrupt("it cannot get its code"))
                .send(chunk -> {
                    executor.code.put(
                            task.getCodeId(),
                            world.program.stage(chunk.getData().toStringUtf8()));
                    start();
                });
    }

    boolean hasEnded() {
        return ended;
    }

    void cancel() {
        disrupt("it was cancelled");
    }

    /** Only the first ending is reported. */
    void end(String how, Consumer<TaskReport.Builder> ending) {
        if (!ended) {
            ended = true;
            executor.say(() -> Output.label(task) + " " + how);
            TaskReport.Builder report = TaskReport.newBuilder()
                    .setExecutorId(executor.name)
                    .setAttemptId(task.getAttemptId())
                    .setTask(task);
            ending.accept(report);
            executor.report(this, report.build());
            world.faults.opportunity();
        }
    }

    private void compute(Value input) {
        if (ended) {
            return;
        }
        Trait trait = task.getPartition() == 0 ? stage.trait() : Trait.NONE;
        if (trait == Trait.MEETS_BAD_DATA) {
            end("meets bad data", report -> report.setFatal(Failure.newBuilder().setReason(Failure.Reason.BAD_DATA)));
        } else if (trait == Trait.ALWAYS_THROWS || world.faults.throwsOnce()) {
            end("throws", report -> report.setTaskFault("it threw"));
        } else if (!fitsInMemory(trait)) {
            runOutOfMemory();
        } else if (!stage.isShuffle()) {
            deliver(new Output(task, stage, input.through(stage, task.getPartition(), 1), null), 1);
        } else if (trait == Trait.FILLS_ANY_VOLUME || executor.disk.isFull()) {
            world.thrift.overflowed(executor.disk);
            end("finds its volume full", report -> report.setVolumeFull("no space left"));
        } else {
            write(input);
        }
    }

    private boolean fitsInMemory(Trait trait) {
        long share = executor.wanted.memoryBytes() / (task.getAlone() ? 1 : world.settings.cores());
        long need = switch (trait) {
            case NEEDS_WHOLE_POD -> Settings.MEMORY;
            case NEEDS_LARGER_POD -> Settings.MAX_MEMORY;
            case NEEDS_TOO_MUCH_MEMORY -> Settings.MAX_MEMORY + 1;
            default -> 0;
        };
        if (need <= share && need > Settings.MEMORY / world.settings.cores()) {
            world.mark(need > Settings.MEMORY ? Mark.FITTED_IN_LARGER_POD : Mark.FITTED_ALONE);
        }
        return need <= share;
    }

    /** An engine reports it, where a full heap or the kernel ends the whole process. */
    private void runOutOfMemory() {
        if (world.dice.percent(50)) {
            end("runs out of memory", report -> report.setOutOfMemory("out of memory"));
        } else {
            executor.exit(Cause.OUT_OF_MEMORY, "OOMKilled");
        }
    }

    private void write(Value input) {
        int roll = switch (stage.variation()) {
            case NEVER -> 1;
            case COIN -> world.dice.between(1, 2);
            case ALWAYS -> world.dice.between(1, 999);
        };
        Output file = new Output(task, stage, input.through(stage, task.getPartition(), roll), executor.disk);
        executor.disk.files.put(file.attemptId(), file);
        world.consistency.produced(file);
        world.thrift.written(file);
        end("writes version " + roll + " to " + executor.disk.id, report -> report.setMapStatus(file.status()));
    }

    private void deliver(Output result, int tries) {
        if (ended) {
            return;
        }
        DriverModel driver =
                (DriverModel) world.cluster.pods.get(task.getResult().getDriverAddress());
        if (driver.isReachable() && !executor.isCutOff()) {
            world.consistency.produced(result);
            if (driver.receive(result) && !world.faults.garbles(Mark.REPLY_LOST)) {
                end("has sent its result", report -> report.setResultDelivered(Acknowledged.getDefaultInstance()));
            } else {
                disrupt("the driver did not acknowledge its result");
            }
        } else if (tries < TRIES_TO_REACH_THE_DRIVER) {
            executor.after(10_000, () -> deliver(result, tries + 1));
        } else {
            disrupt("it cannot reach the driver");
        }
    }

    private void disrupt(String why) {
        end("stops: " + why, report -> report.setDisrupted(why));
    }
}
