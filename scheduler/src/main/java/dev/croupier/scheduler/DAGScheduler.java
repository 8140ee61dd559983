package dev.croupier.scheduler;

import static java.util.Objects.requireNonNull;

import dev.croupier.proto.FailureReason;
import dev.croupier.scheduler.Decision.ActionAbandoned;
import dev.croupier.scheduler.Decision.ActionEnded;
import dev.croupier.scheduler.Decision.ActionFailed;
import dev.croupier.scheduler.Decision.ActionStarted;
import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.Decision.AttemptFailed;
import dev.croupier.scheduler.Decision.DeleteOutput;
import dev.croupier.scheduler.Decision.ResultsAccepted;
import dev.croupier.scheduler.Decision.RunInDriver;
import dev.croupier.scheduler.Decision.ShufflesMaterialized;
import dev.croupier.scheduler.Stage.MapStage;
import dev.croupier.scheduler.Stage.ResultStage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Turns one job's actions into stages and tasks, and decides which attempts count and what must run again. It does not
 * know how executors come to exist, or that they die: it hears only of free slots and of attempts that end.
 *
 * <p>The same events, times and random numbers always give the same decisions. It is not thread-safe.
 */
public final class DAGScheduler {
    private final int maxTaskAttempts;
    private final List<Decision> decisions = new ArrayList<>();
    private final Map<String, Action> actions = new HashMap<>();
    private final MapOutputTracker tracker = new MapOutputTracker();
    private final Attempts attempts;
    private final StageGraph graph;
    private final StageFactory stages;

    public DAGScheduler(int maxTaskAttempts, RandomGenerator random) {
        this.maxTaskAttempts = maxTaskAttempts;
        attempts = new Attempts(random, decisions::add);
        graph = new StageGraph(tracker, attempts, decisions::add);
        stages = new StageFactory(graph, tracker, decisions::add);
    }

    public List<Decision> handle(Event event, Instant now) {
        decisions.clear();
        if (event instanceof Event.ActionSubmitted submitted) {
            submit(submitted);
        } else if (event instanceof Event.ActionCancelled cancelled) {
            end(new ActionAbandoned(cancelled.actionId()));
        } else if (event instanceof Event.SlotOffered offer) {
            launch(offer, now);
        } else if (event instanceof Event.AttemptEnded ended) {
            attemptEnded(ended, now);
        } else if (event instanceof Event.OutputsLost lost) {
            lose(lost.outputs(), lost.message());
        } else if (event instanceof Event.VolumeLost lost) {
            attempts.cancelWritersOf(lost.volumeId());
            lose(tracker.onVolume(lost.volumeId()), "the volume " + lost.volumeId() + " was lost");
        }
        graph.settle().forEach(action -> end(answer(action)));
        // An action that has ended no longer needs its stages.
        graph.settle();
        return List.copyOf(decisions);
    }

    /** In the order of their ids. */
    public List<RunnableStage> runnableStages() {
        return graph.runnable().stream()
                .map(stage -> new RunnableStage(
                        stage.id, stage instanceof MapStage, stage.tasks.pendingCount(), stage.tasks.runningCount()))
                .toList();
    }

    public MapOutputTracker mapOutputs() {
        return tracker;
    }

    private void submit(Event.ActionSubmitted submitted) {
        String id = submitted.actionId();
        Invariants.check(!actions.containsKey(id), "an action is submitted while it is open");
        decisions.add(new ActionStarted(id));
        StagePlan plan = new StagePlan(submitted.lineage());
        try {
            if (submitted.goal() instanceof Goal.RunTasks run) {
                StagePlan.Outline outline = plan.resultStage(run);
                if (run.mayRunInDriver()
                        && run.partitions().size() == 1
                        && outline.parents().isEmpty()) {
                    decisions.add(new RunInDriver(id));
                } else {
                    open(new Action(id, List.of(stages.resultStage(id, plan, outline, run.partitions()))));
                }
            } else if (submitted.goal() instanceof Goal.Materialize materialize) {
                if (materialize.shuffleIds().isEmpty()) {
                    decisions.add(new ShufflesMaterialized(id, List.of()));
                } else {
                    open(new Action(id, stages.mapStages(plan, materialize.shuffleIds())));
                }
            }
        } catch (StagePlan.Refusal refusal) {
            decisions.add(
                    new ActionFailed(id, FailureReason.INVALID_JOB, "cannot make stages: " + refusal.getMessage()));
        }
    }

    private void open(Action action) {
        actions.put(action.id(), action);
        graph.open(action);
    }

    private void end(ActionEnded ending) {
        Action action = actions.remove(ending.actionId());
        if (action != null) {
            graph.close(action);
            decisions.add(ending);
        }
    }

    private ActionEnded answer(Action action) {
        if (action.targets().get(0) instanceof ResultStage stage) {
            return new ResultsAccepted(
                    action.id(),
                    IntStream.range(0, stage.tasks.size())
                            .mapToObj(task -> requireNonNull(stage.tasks.acceptedAttempt(task)))
                            .toList());
        }
        return new ShufflesMaterialized(
                action.id(),
                action.targets().stream()
                        .map(stage -> tracker.version(((MapStage) stage).shuffle.id()))
                        .toList());
    }

    private void launch(Event.SlotOffered offer, Instant now) {
        Stage stage = graph.runnable(offer.stageId());
        if (stage == null || stage.tasks.pendingCount() == 0) {
            return;
        }
        if (stage instanceof ResultStage result) {
            attempts.launch(stage, offer.executorId(), new Attempt.ToDriver(result.actionId), now);
        } else if (stage instanceof MapStage map && offer.volumeId().isPresent()) {
            Attempt.Target target =
                    new Attempt.ToShuffle(map.shuffle, offer.volumeId().get());
            attempts.launch(stage, offer.executorId(), target, now);
        }
    }

    private void attemptEnded(Event.AttemptEnded ended, Instant now) {
        Attempts.Running running = attempts.find(ended.attemptId());
        Ending ending = ended.ending();
        if (running == null) {
            // A repeat of the report that was accepted, or an attempt that was given up and finished all the same.
            if (ending instanceof Ending.MapWritten late
                    && !tracker.holds(late.status().id())) {
                decisions.add(new DeleteOutput(late.status().id()));
            }
        } else if (ending instanceof Ending.MapWritten || ending instanceof Ending.ResultDelivered) {
            succeed(running.stage(), running.attempt(), ended, now);
        } else {
            retryOrFail(running.stage(), running.attempt(), ending);
        }
    }

    private void succeed(Stage stage, Attempt attempt, Event.AttemptEnded ended, Instant now) {
        Invariants.check(versions(attempt.inputs()).equals(versions(stage.inputs)), "an attempt outlived its input");
        long shuffleBytes = 0;
        if (stage instanceof MapStage map && ended.ending() instanceof Ending.MapWritten written) {
            MapStatus status = written.status();
            MapOutputId output = attempt.output().orElseThrow();
            Invariants.check(output.equals(status.id()), "a map reports another's output");
            shuffleBytes = status.bytes();
            // The attempt's id shares its strings with all the others, where the report's has copies.
            if (tracker.accept(new MapStatus(output, status.bytes(), status.records(), status.digest()))) {
                graph.invalidateDescendants(map);
            }
        } else {
            Invariants.check(
                    stage instanceof ResultStage && ended.ending() instanceof Ending.ResultDelivered,
                    "a task reports the wrong kind of output");
        }
        Duration duration = Duration.between(attempt.launchTime(), now);
        attempts.accept(stage, new AttemptAccepted(attempt, duration, ended.metrics(), shuffleBytes));
        graph.touch(stage);
    }

    private void retryOrFail(Stage stage, Attempt attempt, Ending ending) {
        attempts.reject(stage, new AttemptFailed(attempt, ending));
        int task = attempt.task();
        if (ending instanceof Ending.Fatal fatal) {
            fail(stage, fatal.reason(), fatal.message());
        } else if (ending instanceof Ending.Fault fault) {
            charge(stage, task, Setback.FAULT, fault.reason(), fault.message());
        } else if (ending instanceof Ending.Disrupted disrupted) {
            charge(stage, task, Setback.DISRUPTION, FailureReason.TASK_FAILED, disrupted.message());
        } else if (ending instanceof Ending.FetchFailed fetch) {
            boolean explained = stage.missingParents > 0
                    || !attempt.inputs().equals(stage.inputs)
                    || fetch.lost().stream().anyMatch(tracker::holds);
            lose(fetch.lost(), fetch.message());
            if (!explained) {
                charge(stage, task, Setback.FETCH_FAILURE, FailureReason.TASK_FAILED, fetch.message());
            }
        }
    }

    private void lose(List<MapOutputId> outputs, String message) {
        for (MapOutputId output : outputs) {
            if (tracker.holds(output)) {
                MapStage stage = stages.mapStage(output.shuffleId());
                tracker.remove(output);
                graph.reopen(stage, output.mapIndex());
                decisions.add(new DeleteOutput(output));
                charge(stage, output.mapIndex(), Setback.LOST_OUTPUT, FailureReason.TASK_FAILED, message);
            }
        }
    }

    private void charge(Stage stage, int task, Setback setback, FailureReason reason, String message) {
        int count = stage.charge(task, setback);
        if (count >= setback.limit(maxTaskAttempts)) {
            String which = "task " + stage.partition(task) + " of stage " + stage.id + " (" + stage.name + ")";
            fail(stage, reason, which + " " + setback.describe(count) + ": " + message);
        }
    }

    private void fail(Stage stage, FailureReason reason, String message) {
        graph.fail(stage).forEach(action -> end(new ActionFailed(action.id(), reason, message)));
    }

    private static List<String> versions(List<ShuffleVersion> inputs) {
        return inputs.stream().map(ShuffleVersion::version).toList();
    }
}
