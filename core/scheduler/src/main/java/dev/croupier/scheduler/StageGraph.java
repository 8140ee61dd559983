package dev.croupier.scheduler;

import dev.croupier.scheduler.Decision.DeleteOutput;
import dev.croupier.scheduler.Decision.StageChanged;
import dev.croupier.scheduler.Decision.TaskReopened;
import dev.croupier.scheduler.Stage.ActionStage;
import dev.croupier.scheduler.Stage.MapStage;
import dev.croupier.scheduler.Stage.Materialization;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the answer to "which outputs are missing?" up to date. A stage is active while it is incomplete and an action
 * or an active child needs it, and runnable while it is active and its parents are complete. First runs, retries and
 * recovery all follow from those two rules.
 *
 * <p>Each stage counts its active children and its missing parents, so a change costs only as much as it spreads.
 */
final class StageGraph {
    private final MapOutputTracker tracker;
    private final Attempts attempts;
    private final Consumer<Decision> decide;
    private final Map<Integer, Stage> runnable = new TreeMap<>();
    private final Deque<Stage> unsettled = new ArrayDeque<>();
    private long uses;

    StageGraph(MapOutputTracker tracker, Attempts attempts, Consumer<Decision> decide) {
        this.tracker = tracker;
        this.attempts = attempts;
        this.decide = decide;
    }

    Collection<Stage> runnable() {
        return runnable.values();
    }

    @Nullable
    Stage runnable(int stageId) {
        return runnable.get(stageId);
    }

    void add(Stage stage) {
        for (MapStage parent : stage.parents) {
            parent.children.add(stage);
            stage.missingParents += parent.settledComplete ? 0 : 1;
        }
        touch(stage);
    }

    /** Its action has ended. */
    void close(ActionStage stage) {
        stage.open = false;
        stage.parents.forEach(parent -> parent.children.remove(stage));
        touch(stage);
    }

    /** Records a map's output. If it differs from one that was lost, all that came from that one is void. */
    void accept(MapStage stage, MapStatus output) {
        stage.lastUse = ++uses;
        stage.count(output, 1);
        if (tracker.accept(output)) {
            invalidateDescendants(stage);
        }
    }

    /** Gives up an output that counts. Its stage goes on looking finished for as long as nothing needs it. */
    void remove(MapStage stage, MapOutputId output) {
        stage.count(tracker.remove(output), -1);
        stage.tasks.reopen(output.mapIndex());
        stage.unannounced.set(output.mapIndex());
        decide.accept(new DeleteOutput(output));
        touch(stage);
    }

    /** Notes that a stage's tasks have changed. */
    void touch(Stage stage) {
        unsettled.add(stage);
    }

    /** Spreads all changes through the graph, and returns the stages of the actions that are now complete. */
    Set<ActionStage> settle() {
        Set<ActionStage> complete = new LinkedHashSet<>();
        Set<Stage> touched = new LinkedHashSet<>();
        while (!unsettled.isEmpty()) {
            Stage stage = unsettled.remove();
            touched.add(stage);
            tellChildren(stage);
            tellParents(stage);
        }
        // Only now are the counts final: a state taken from them any earlier might be one that never held.
        for (Stage stage : touched) {
            if (!(stage instanceof Materialization)) {
                updateState(stage);
            }
            if (stage instanceof ActionStage action && action.open && action.hasItsAnswer()) {
                complete.add(action);
            }
        }
        return complete;
    }

    /** Marks a stage as failed, and returns the stages of the actions that cannot do without it. */
    Set<ActionStage> fail(Stage failed) {
        Set<ActionStage> failedActions = new LinkedHashSet<>();
        Set<Stage> visited = new HashSet<>();
        Deque<Stage> stack = new ArrayDeque<>(List.of(failed));
        while (!stack.isEmpty()) {
            Stage stage = stack.pop();
            if (stage instanceof ActionStage action) {
                failedActions.add(action);
            } else if (stage instanceof MapStage map) {
                map.children.stream()
                        .filter(child -> child.active && visited.add(child))
                        .forEach(stack::push);
            }
        }
        failed.retries.reset();
        setState(failed, StageState.FAILED);
        return failedActions;
    }

    /**
     * Discards all that was computed from a stage whose contents have changed, down the whole graph and in finished
     * stages too. Stopping at its children would let the two sides of a diamond each keep a different version.
     */
    private void invalidateDescendants(MapStage changed) {
        Deque<MapStage> stack = new ArrayDeque<>(List.of(changed));
        while (!stack.isEmpty()) {
            MapStage stage = stack.pop();
            if (stage.read) {
                stage.read = false;
                for (Stage child : stage.children) {
                    reset(child);
                    if (child instanceof MapStage map) {
                        stack.push(map);
                    }
                }
            }
        }
    }

    private void reopen(Stage stage, int task) {
        stage.tasks.reopen(task);
        decide.accept(new TaskReopened(stage.id, task));
        touch(stage);
    }

    private void reset(Stage stage) {
        attempts.cancelAll(stage);
        for (int task = 0; task < stage.tasks.size(); task++) {
            if (stage.tasks.acceptedAttempt(task) != null) {
                reopen(stage, task);
            }
        }
        if (stage instanceof MapStage map) {
            map.writtenBytes = 0;
            map.writtenDataBytes = 0;
            tracker.clear(map.shuffle).forEach(output -> decide.accept(new DeleteOutput(output)));
        }
    }

    private void tellChildren(Stage stage) {
        boolean complete = stage.tasks.complete();
        if (complete != stage.settledComplete && stage instanceof MapStage map) {
            if (complete) {
                tracker.seal(map.shuffle.id(), map.inputs);
            }
            for (Stage child : map.children) {
                child.missingParents += complete ? -1 : 1;
                touch(child);
            }
        }
        stage.settledComplete = complete;
    }

    private void tellParents(Stage stage) {
        boolean active = stage.needsParents();
        if (active != stage.active) {
            stage.active = active;
            for (MapStage parent : stage.parents) {
                parent.activeChildren += active ? 1 : -1;
                touch(parent);
            }
        }
    }

    private void updateState(Stage stage) {
        if (stage.active && stage instanceof MapStage map) {
            map.unannounced.stream().forEach(task -> decide.accept(new TaskReopened(map.id, task)));
            map.unannounced.clear();
        }
        if (stage.active && stage.missingParents == 0) {
            if (runnable.put(stage.id, stage) == null) {
                pinInputs(stage);
            }
            setState(stage, StageState.RUNNING);
            return;
        }
        runnable.remove(stage.id);
        if (stage.active) {
            // Its attempts run on: they may have fetched all that they need.
            setState(stage, StageState.WAITING);
        } else if (stage.tasks.complete()) {
            setState(stage, StageState.SUCCEEDED);
        } else {
            attempts.cancelAll(stage);
            if (stage.state == StageState.WAITING || stage.state == StageState.RUNNING) {
                setState(stage, StageState.CANCELLED);
            }
        }
    }

    private void pinInputs(Stage stage) {
        stage.inputs = stage.parents.stream()
                .map(parent -> tracker.version(parent.shuffle.id()))
                .toList();
        for (MapStage parent : stage.parents) {
            parent.read = true;
            parent.lastUse = ++uses;
        }
    }

    private void setState(Stage stage, StageState state) {
        if (stage.state != state) {
            stage.state = state;
            decide.accept(new StageChanged(stage.id, state));
        }
    }
}
