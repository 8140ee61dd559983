package dev.croupier.simulator;

import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An executor: a loop for each slot that pulls, runs and reports, and a loop of heartbeats. */
final class ExecutorModel extends Pod {
    final Wanted.Executor wanted;

    // What it has downloaded, and keeps for later tasks.
    final Map<String, Stage> code = new HashMap<>();
    final Map<ShuffleVersion, MapOutputs> locations = new HashMap<>();
    final Map<String, String> servers = new HashMap<>();

    private final List<AttemptModel> attempts = new ArrayList<>();
    private final List<Call<?>> polls = new ArrayList<>();
    private boolean draining;

    ExecutorModel(World world, Wanted.Executor wanted, Disk disk) {
        super(world, wanted.id(), disk);
        this.wanted = wanted;
    }

    @Override
    void main() {
        for (int slot = 0; slot < world.settings.cores(); slot++) {
            pull();
        }
        beat(true);
    }

    @Override
    void terminate() {
        say(() -> "drains");
        draining = true;
        polls.forEach(Call::cancel);
        beat(false);
        after(world.dice.delay(100, GRACE_MILLIS), () -> {
            if (!attempts.isEmpty()) {
                world.mark(Mark.CUT_SHORT_BY_DRAINING);
            }
            List.copyOf(attempts).forEach(AttemptModel::cancel);
        });
        after(200, this::exitIfDrained);
    }

    void report(AttemptModel attempt, TaskReport report) {
        if (draining && report.hasMapStatus()) {
            world.mark(Mark.FINISHED_WHILE_DRAINING);
        }
        new Call<Acknowledged>(
                        this,
                        (operator, reply) -> operator.coordinator.ifAccepted(
                                () -> operator.coordinator.executors.reportTask(report, reply),
                                () -> world.thrift.accepted(operator, report.getAttemptId())))
                .send(acknowledged -> {
                    attempts.remove(attempt);
                    pull();
                    exitIfDrained();
                });
    }

    /** Whether it has long run another attempt at this task, which as far as it knows still counts. */
    boolean isOvertakenBy(Task winner) {
        return isReachable()
                && attempts.stream()
                        .anyMatch(attempt -> world.now() > attempt.startTime + 10_000
                                && !attempt.unwanted
                                && !attempt.hasEnded()
                                && !attempt.task.equals(winner)
                                && Ledger.key(attempt.task).equals(Ledger.key(winner)));
    }

    private void exitIfDrained() {
        if (draining && attempts.isEmpty()) {
            exit(Cause.EXITED, "it has drained");
        }
    }

    private void pull() {
        if (draining) {
            return;
        }
        PullTaskRequest request =
                PullTaskRequest.newBuilder().setExecutorId(name).build();
        Call<PullTaskReply> poll =
                new Call<>(this, (operator, reply) -> operator.coordinator.executors.pullTask(request, reply));
        polls.add(poll);
        poll.witnessedBy(this::witness).send(reply -> {
            polls.remove(poll);
            if (reply.getExit()) {
                dismissed();
            } else if (reply.hasTask()) {
                AttemptModel attempt = new AttemptModel(this, reply.getTask());
                attempts.add(attempt);
                if (draining) {
                    attempt.cancel();
                } else {
                    attempt.start();
                }
            } else {
                pull();
            }
        });
    }

    private void witness(OperatorModel operator, PullTaskReply reply) {
        if (reply.hasTask()) {
            operator.say(() -> "launches " + Output.label(reply.getTask()) + " on " + name
                    + (reply.getTask().getAlone() ? ", alone" : ""));
            world.consistency.launched(reply.getTask(), this);
            world.thrift.launched(operator, reply.getTask());
        }
    }

    private void beat(boolean again) {
        new Call<ExecutorHeartbeatReply>(this, () -> {
                    ExecutorHeartbeat heartbeat = heartbeat();
                    return (operator, reply) -> operator.coordinator.executors.heartbeat(heartbeat, reply);
                })
                .send(reply -> {
                    for (AttemptModel attempt : List.copyOf(attempts)) {
                        attempt.unwanted |= reply.getCancelAttemptIdsList().contains(attempt.task.getAttemptId());
                        // Some code is slow to notice that it is cancelled.
                        if (attempt.unwanted && world.dice.percent(70)) {
                            world.mark(Mark.ATTEMPT_CANCELLED);
                            attempt.cancel();
                        }
                    }
                    if (reply.getExit()) {
                        dismissed();
                    } else if (again) {
                        onNextBeat(() -> beat(true));
                    }
                });
    }

    private ExecutorHeartbeat heartbeat() {
        ExecutorHeartbeat.Builder heartbeat =
                ExecutorHeartbeat.newBuilder().setExecutorId(name).setDraining(draining);
        for (AttemptModel attempt : attempts) {
            heartbeat.addAttemptIds(attempt.task.getAttemptId()).addTasks(attempt.task);
        }
        return heartbeat.build();
    }
}
