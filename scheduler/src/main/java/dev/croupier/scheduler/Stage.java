package dev.croupier.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tasks that run the same code on different partitions, and their place in the {@link StageGraph}. */
abstract sealed class Stage {
    final int id;
    final String name;
    final List<MapStage> parents;
    final TaskSet tasks;

    /** The open actions that wait for this stage itself. */
    final List<Action> actions = new ArrayList<>();

    StageState state = StageState.WAITING;

    /** Whether it has tasks to do that an open action needs. */
    boolean active;

    /** Whether it was complete when its children last heard. */
    boolean settledComplete;

    int activeChildren;
    int missingParents;

    /** The parents' versions when the stage last became runnable. Every attempt is stamped with them. */
    List<ShuffleVersion> inputs = List.of();

    private final Map<Charge, Integer> setbacks = new HashMap<>();

    private record Charge(int task, Setback setback) {}

    private Stage(int id, String name, List<MapStage> parents, int tasks) {
        this.id = id;
        this.name = name;
        this.parents = parents;
        this.tasks = new TaskSet(tasks);
    }

    abstract int partition(int task);

    /** Counts a setback, and returns how many of its kind the task has had. */
    int charge(int task, Setback setback) {
        return setbacks.merge(new Charge(task, setback), 1, Integer::sum);
    }

    void forgetSetbacks() {
        setbacks.clear();
    }

    /** Writes a shuffle. There is one for each shuffle, and it lives as long as the job. */
    static final class MapStage extends Stage {
        final ShuffleHandle shuffle;
        final Set<Stage> children = new LinkedHashSet<>();

        /** Whether any stage has ever had this one as a parent. */
        boolean hasHadReader;

        /** Whether a child has been runnable since this stage's contents last changed. */
        boolean read;

        MapStage(int id, String name, List<MapStage> parents, ShuffleHandle shuffle) {
            super(id, name, parents, shuffle.maps());
            this.shuffle = shuffle;
        }

        @Override
        int partition(int task) {
            return task;
        }
    }

    /** Computes an action's results, and ends with it. */
    static final class ResultStage extends Stage {
        final String actionId;
        private final List<Integer> partitions;

        ResultStage(int id, String name, List<MapStage> parents, String actionId, List<Integer> partitions) {
            super(id, name, parents, partitions.size());
            this.actionId = actionId;
            this.partitions = partitions;
        }

        @Override
        int partition(int task) {
            return partitions.get(task);
        }
    }
}
