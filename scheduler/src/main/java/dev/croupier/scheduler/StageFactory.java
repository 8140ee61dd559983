package dev.croupier.scheduler;

import static java.util.Objects.requireNonNull;

import dev.croupier.scheduler.Decision.StageCreated;
import dev.croupier.scheduler.Decision.StageSkipped;
import dev.croupier.scheduler.Stage.MapStage;
import dev.croupier.scheduler.Stage.ResultStage;
import dev.croupier.scheduler.StagePlan.MapOutline;
import dev.croupier.scheduler.StagePlan.Outline;
import dev.croupier.scheduler.StagePlan.Refusal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Makes an action's stages, and keeps one map stage for each shuffle. */
final class StageFactory {
    /** Map stages live as long as their job, and one job must not be able to fill the operator's memory. */
    static final int MAX_TASKS = 200_000;

    private final StageGraph graph;
    private final MapOutputTracker tracker;
    private final Consumer<Decision> decide;
    private final Map<String, MapStage> mapStages = new HashMap<>();
    private long mapTasks;
    private int nextId;

    StageFactory(StageGraph graph, MapOutputTracker tracker, Consumer<Decision> decide) {
        this.graph = graph;
        this.tracker = tracker;
        this.decide = decide;
    }

    MapStage mapStage(String shuffleId) {
        return requireNonNull(mapStages.get(shuffleId), shuffleId);
    }

    ResultStage resultStage(String actionId, StagePlan plan, Outline outline, List<Integer> partitions) throws Refusal {
        makeMapStages(plan, outline.parents(), partitions.size());
        List<MapStage> parents = parents(outline);
        return add(new ResultStage(nextId++, outline.name(), parents, actionId, partitions));
    }

    List<Stage> mapStages(StagePlan plan, List<String> shuffleIds) throws Refusal {
        makeMapStages(plan, shuffleIds, 0);
        return shuffleIds.stream().<Stage>map(this::mapStage).toList();
    }

    private void makeMapStages(StagePlan plan, List<String> shuffleIds, int resultTasks) throws Refusal {
        List<MapOutline> upstream = plan.mapStages(shuffleIds);
        for (MapOutline wanted : upstream) {
            MapStage known = mapStages.get(wanted.shuffle().id());
            if (known != null && !known.shuffle.equals(wanted.shuffle())) {
                throw new Refusal(wanted.outline().name() + " and " + known.name + " differ but share a fingerprint");
            }
        }
        List<MapOutline> fresh = upstream.stream()
                .filter(wanted -> !mapStages.containsKey(wanted.shuffle().id()))
                .toList();
        long freshTasks = fresh.stream().mapToLong(map -> map.shuffle().maps()).sum();
        if (mapTasks + freshTasks + resultTasks > MAX_TASKS) {
            throw new Refusal("the job would have " + (mapTasks + freshTasks + resultTasks)
                    + " tasks, and the limit is " + MAX_TASKS + ": use fewer partitions");
        }
        mapTasks += freshTasks;

        Set<String> read = new LinkedHashSet<>(shuffleIds);
        fresh.forEach(map -> read.addAll(map.outline().parents()));
        read.forEach(this::skipIfReused);
        for (MapOutline map : fresh) {
            tracker.register(map.shuffle());
            MapStage stage = new MapStage(nextId++, map.outline().name(), parents(map.outline()), map.shuffle());
            mapStages.put(map.shuffle().id(), add(stage));
        }
    }

    /** The first reader of a shuffle that was materialized ahead is the one it ran for, and is spared nothing. */
    private void skipIfReused(String shuffleId) {
        MapStage known = mapStages.get(shuffleId);
        if (known != null && known.hasHadReader && known.tasks.complete()) {
            decide.accept(new StageSkipped(nextId++, known.id));
        }
    }

    private List<MapStage> parents(Outline outline) {
        return outline.parents().stream().map(this::mapStage).toList();
    }

    private <S extends Stage> S add(S stage) {
        List<Integer> parentIds =
                stage.parents.stream().map(parent -> parent.id).toList();
        decide.accept(new StageCreated(stage.id, stage.name, parentIds, stage.tasks.size()));
        stage.parents.forEach(parent -> parent.hasHadReader = true);
        graph.add(stage);
        return stage;
    }
}
