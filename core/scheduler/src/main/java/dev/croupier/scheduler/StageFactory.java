package dev.croupier.scheduler;

import static java.util.Objects.requireNonNull;

import dev.croupier.scheduler.Decision.StageCreated;
import dev.croupier.scheduler.Decision.StageSkipped;
import dev.croupier.scheduler.Stage.MapStage;
import dev.croupier.scheduler.Stage.Materialization;
import dev.croupier.scheduler.Stage.ResultStage;
import dev.croupier.scheduler.StagePlan.MapOutline;
import dev.croupier.scheduler.StagePlan.Outline;
import dev.croupier.scheduler.StagePlan.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Makes an action's stages, and keeps one map stage for each shuffle. */
final class StageFactory {

    private final StageGraph graph;
    private final MapOutputTracker tracker;
    private final Consumer<Decision> decide;
    private final Map<String, MapStage> mapStages = new LinkedHashMap<>();
    private final Map<StageKey, Integer> ids;
    private final int maxTasks;
    private long mapTasks;
    private int nextId;

    StageFactory(
            StageGraph graph,
            MapOutputTracker tracker,
            Consumer<Decision> decide,
            Map<StageKey, Integer> ids,
            int nextId,
            int maxTasks) {
        this.maxTasks = maxTasks;
        this.graph = graph;
        this.tracker = tracker;
        this.decide = decide;
        this.ids = new HashMap<>(ids);
        this.nextId = nextId;
    }

    MapStage mapStage(String shuffleId) {
        return requireNonNull(mapStages.get(shuffleId), shuffleId);
    }

    Collection<MapStage> mapStages() {
        return mapStages.values();
    }

    ResultStage resultStage(String actionId, StagePlan plan, Outline outline, List<Integer> partitions) throws Refusal {
        StageKey key = StageKey.ofAction(actionId);
        makeMapStages(plan, outline.parents(), partitions.size(), ids.containsKey(key));
        return add(new ResultStage(id(key), outline.name(), parents(outline), actionId, partitions), outline);
    }

    Materialization materialization(String actionId, StagePlan plan, List<String> shuffleIds) throws Refusal {
        StageKey key = StageKey.ofAction(actionId);
        List<String> distinct = shuffleIds.stream().distinct().toList();
        boolean again = ids.containsKey(key);
        if (!again) {
            // Only a driver that runs anew asks twice, and that one is spared the work.
            distinct.stream().map(mapStages::get).filter(Objects::nonNull).forEach(known -> known.materialized = false);
        }
        makeMapStages(plan, distinct, 0, again);
        ids.put(key, Materialization.NO_ID);
        Materialization stage = new Materialization(
                actionId, shuffleIds.stream().map(this::mapStage).toList());
        stage.parents.forEach(parent -> parent.materialized = true);
        graph.add(stage);
        return stage;
    }

    /** @param again whether the action has been submitted before, and so is spared nothing by what it has had run */
    private void makeMapStages(StagePlan plan, List<String> shuffleIds, int resultTasks, boolean again) throws Refusal {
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
        if (mapTasks + freshTasks + resultTasks > maxTasks) {
            throw new Refusal(
                    "the job would have " + (mapTasks + freshTasks + resultTasks) + " tasks, and the limit is "
                            + maxTasks + ": use fewer partitions, or give the operator more memory");
        }
        mapTasks += freshTasks;

        Set<String> read = new LinkedHashSet<>(shuffleIds);
        fresh.forEach(map -> read.addAll(map.outline().parents()));
        if (!again) {
            read.forEach(this::skipIfReused);
        }
        for (MapOutline map : fresh) {
            tracker.register(map.shuffle());
            MapStage stage = new MapStage(
                    id(StageKey.ofShuffle(map.shuffle().id())),
                    map.outline().name(),
                    parents(map.outline()),
                    map.shuffle());
            mapStages.put(map.shuffle().id(), add(stage, map.outline()));
        }
    }

    private int id(StageKey key) {
        return ids.computeIfAbsent(key, unused -> nextId++);
    }

    private void skipIfReused(String shuffleId) {
        MapStage known = mapStages.get(shuffleId);
        if (known != null && known.tasks.complete() && !known.materialized) {
            decide.accept(new StageSkipped(nextId++, known.id));
        }
    }

    private List<MapStage> parents(Outline outline) {
        return outline.parents().stream().map(this::mapStage).toList();
    }

    private <S extends Stage> S add(S stage, Outline outline) {
        List<Integer> parentIds =
                stage.parents.stream().map(parent -> parent.id).toList();
        decide.accept(
                new StageCreated(stage.id, stage.name, parentIds, stage.tasks.size(), stage.key, outline.choices()));

        stage.heed(outline.hints());
        graph.add(stage);
        return stage;
    }
}
