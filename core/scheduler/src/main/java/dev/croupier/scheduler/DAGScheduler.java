package dev.croupier.scheduler;

import static java.util.Objects.requireNonNull;

import dev.croupier.failure.FailureReason;
import dev.croupier.scheduler.Decision.ActionAbandoned;
import dev.croupier.scheduler.Decision.ActionEnded;
import dev.croupier.scheduler.Decision.ActionFailed;
import dev.croupier.scheduler.Decision.ActionStarted;
import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.Decision.AttemptFailed;
import dev.croupier.scheduler.Decision.DeleteOutput;
import dev.croupier.scheduler.Decision.ResultsAccepted;
import dev.croupier.scheduler.Decision.RunInDriver;
import dev.croupier.scheduler.Stage.ActionStage;
import dev.croupier.scheduler.Stage.MapStage;
import dev.croupier.scheduler.Stage.Materialization;
import dev.croupier.scheduler.Stage.ResultStage;
import dev.croupier.scheduler.retry.RetryCause;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Turns one job's actions into stages and tasks, and decides which attempts count and what must run again. It does not
 * know how executors come to exist, or that they die: it hears only of free slots and of attempts that end.
 *
 * <p>The same events, times and random numbers always give the same decisions. It is not thread-safe.
 */
public final class DAGScheduler {
    /** What a map costs for as long as its job lives, with its share of the status and of the lists that pods get. */
    private static final int HEAP_BYTES_FOR_A_TASK = 500;

    private final int maxTaskAttempts;
    private final List<Decision> decisions = new ArrayList<>();
    private final Map<String, ActionStage> actions = new HashMap<>();
    private final MapOutputTracker tracker = new MapOutputTracker();
    private final Attempts attempts;
    private final StageGraph graph;
    private final StageFactory stages;
    private final Leftovers leftovers;
    private final Eviction eviction;

    public DAGScheduler(int maxTaskAttempts, RandomGenerator random) {
        this(maxTaskAttempts, tasksThatFit(), random, Map.of(), 0);
    }

    /**
     * For a job that has had another scheduler.
     *
     * @param maxTasks the most maps of all its shuffles, with the tasks of one action
     * @param stageIds the ids that stages keep
     * @param nextStageId above all that have been used
     */
    public DAGScheduler(
            int maxTaskAttempts,
            int maxTasks,
            RandomGenerator random,
            Map<StageKey, Integer> stageIds,
            int nextStageId) {
        this.maxTaskAttempts = maxTaskAttempts;
        attempts = new Attempts(random, decisions::add);
        graph = new StageGraph(tracker, attempts, decisions::add);
        stages = new StageFactory(graph, tracker, decisions::add, stageIds, nextStageId, maxTasks);
        leftovers = new Leftovers(graph, tracker, attempts, decisions::add, maxTasks);
        eviction = new Eviction(graph, stages, tracker, leftovers);
    }

    /** The most tasks that one job may have, so that it cannot fill this process's heap. */
    public static int tasksThatFit() {
        return (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_A_TASK);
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
        } else if (event instanceof Event.LeftoversFound found) {
            found.leftovers().forEach(leftovers::add);
        } else if (event instanceof Event.AttemptFound found) {
            resume(found, now);
        } else if (event instanceof Event.VolumeLost lost) {
            attempts.cancelWritersOf(lost.volumeId());
            leftovers.forgetVolume(lost.volumeId());
            lose(tracker.onVolume(lost.volumeId()), "the volume " + lost.volumeId() + " was lost");
        } else if (event instanceof Event.RoomNeeded room) {
            eviction.free(room.volumeId(), room.bytes());
        } else if (event instanceof Event.StageStuck stuck) {
            giveUp(stuck);
        } else if (event instanceof Event.TimePassed) {
            graph.runnable().forEach(stage -> stage.tasks.findStragglers(now));
        }
        do {
            graph.settle().forEach(stage -> end(answer(stage)));
            // An action that has ended no longer needs its stages.
            graph.settle();
        } while (leftovers.adoptSome());
        return List.copyOf(decisions);
    }

    /** In the order of their ids. */
    public List<RunnableStage> runnableStages() {
        return graph.runnable().stream().map(Stage::describe).toList();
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
            if (submitted.goal() instanceof Goal.Shuffles goal) {
                actions.put(id, stages.materialization(id, plan, goal.shuffleIds()));
            } else if (submitted.goal() instanceof Goal.Results goal) {
                StagePlan.Outline outline = plan.resultStage(goal);
                if (goal.mayRunInDriver()
                        && goal.partitions().size() == 1
                        && outline.parents().isEmpty()) {
                    decisions.add(new RunInDriver(id));
                } else {
                    actions.put(id, stages.resultStage(id, plan, outline, goal.partitions()));
                }
            }
        } catch (StagePlan.Refusal refusal) {
            decisions.add(
                    new ActionFailed(id, FailureReason.INVALID_JOB, "cannot make stages: " + refusal.getMessage()));
        }
    }

    private void end(ActionEnded ending) {
        ActionStage stage = actions.remove(ending.actionId());
        if (stage != null) {
            graph.close(stage);
            leftovers.forget(stage.key);
            decisions.add(ending);
        }
    }

    private ActionEnded answer(ActionStage stage) {
        if (stage instanceof Materialization waited) {
            return new Decision.ShufflesMaterialized(
                    stage.actionId,
                    waited.asked.stream()
                            .map(map -> tracker.outputs(tracker.version(map.shuffle.id()))
                                    .orElseThrow())
                            .toList());
        }
        Map<String, String> sources = new TreeMap<>();
        stage.ancestors().forEach(map -> sources.put(map.shuffle.id(), tracker.lastVersion(map.shuffle.id())));
        return new ResultsAccepted(
                stage.actionId,
                IntStream.range(0, stage.tasks.size())
                        .mapToObj(task -> requireNonNull(stage.tasks.acceptedAttempt(task)))
                        .toList(),
                sources);
    }

    private void launch(Event.SlotOffered offer, Instant now) {
        Stage stage = graph.runnable(offer.stageId());
        if (stage != null && stage.describe().hasTaskFor(offer.executorId())) {
            stage.target(offer.volumeId())
                    .ifPresent(target -> attempts.launch(
                            stage, stage.tasks.next(offer.volumeId()), offer.executorId(), target, now));
        }
    }

    private void resume(Event.AttemptFound found, Instant now) {
        for (Stage stage : graph.runnable()) {
            if (stage.key.equals(found.stage())
                    && Attempt.inputVersion(stage.inputs).equals(found.inputVersion())) {
                Integer task = stage.pendingByPartition().get(found.partition());
                if (task != null && attempts.find(found.attemptId()) == null) {
                    stage.target(found.volumeId())
                            .ifPresent(target -> attempts.resume(stage, task, found, target, now));
                }
            }
        }
    }

    private void attemptEnded(Event.AttemptEnded ended, Instant now) {
        Attempts.Running running = attempts.find(ended.attemptId());
        Ending ending = ended.ending();
        if (running == null) {
            // A repeat of the report that was accepted, or an attempt that was given up and finished all the same.
            if (ending instanceof Ending.MapWritten late
                    && !leftovers.keeps(late.status().id())) {
                decisions.add(new DeleteOutput(late.status().id()));
            }
        } else if (ending instanceof Ending.MapWritten || ending instanceof Ending.ResultDelivered) {
            succeed(running.stage(), running.attempt(), ended, now);
        } else {
            retryOrFail(running.stage(), running.attempt(), ending);
        }
    }

    private void succeed(Stage stage, Attempt attempt, Event.AttemptEnded ended, Instant now) {
        Invariants.check(
                attempt.inputVersion().equals(Attempt.inputVersion(stage.inputs)), "an attempt outlived its input");
        long shuffleBytes = 0;
        if (stage instanceof MapStage map && ended.ending() instanceof Ending.MapWritten written) {
            MapStatus status = written.status();
            MapOutputId output = attempt.output().orElseThrow();
            Invariants.check(output.equals(status.id()), "a map reports another's output");
            shuffleBytes = status.bytes();
            // The attempt's id shares its strings with all the others, where the report's has copies.
            graph.accept(
                    map, new MapStatus(output, status.bytes(), status.records(), status.dataBytes(), status.digest()));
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
            charge(stage, task, RetryCause.FAULT, fault.reason(), fault.message());
        } else if (ending instanceof Ending.Disrupted disrupted) {
            charge(stage, task, RetryCause.DISRUPTION, FailureReason.TASK_FAILED, disrupted.message());
        } else if (ending instanceof Ending.FetchFailed fetch) {
            boolean explained = stage.missingParents > 0
                    || !attempt.inputs().equals(stage.inputs)
                    || fetch.lost().stream().anyMatch(tracker::holds);
            lose(fetch.lost(), fetch.message());
            if (!explained) {
                charge(stage, task, RetryCause.FETCH_FAILURE, FailureReason.TASK_FAILED, fetch.message());
            }
        }
    }

    private void lose(List<MapOutputId> outputs, String message) {
        for (MapOutputId output : outputs) {
            if (tracker.holds(output)) {
                MapStage stage = stages.mapStage(output.shuffleId());
                graph.remove(stage, output);
                if (stage.isRead()) {
                    charge(stage, output.mapIndex(), RetryCause.LOST_OUTPUT, FailureReason.TASK_FAILED, message);
                }
            }
        }
    }

    /** While its twin still runs, an attempt that fails has cost its task nothing. */
    private void charge(Stage stage, int task, RetryCause cause, FailureReason reason, String message) {
        if (stage.tasks.runningAttempts(task).isEmpty()) {
            stage.retries
                    .spend(task, cause, maxTaskAttempts)
                    .ifPresent(history -> fail(
                            stage,
                            reason,
                            "task " + stage.partition(task) + " of " + stage + " " + history + ": " + message));
        }
    }

    private void giveUp(Event.StageStuck stuck) {
        Stage stage = graph.runnable(stuck.stageId());
        if (stage != null) {
            fail(stage, stuck.reason(), stage + " " + stuck.message());
        }
    }

    private void fail(Stage stage, FailureReason reason, String message) {
        graph.fail(stage).forEach(action -> end(new ActionFailed(action.actionId, reason, message)));
    }
}
