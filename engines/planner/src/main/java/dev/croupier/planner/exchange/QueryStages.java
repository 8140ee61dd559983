package dev.croupier.planner.exchange;

import dev.croupier.lineage.Actions;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.StageNode;
import dev.croupier.planner.task.CollectCode;
import dev.croupier.planner.task.StepLabel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The stages and the samples that planning has asked for. This is the only place that has any of them run. */
final class QueryStages {
    private final Actions actions;
    private final Sizing sizing;
    private final List<QueryStage> stages = new ArrayList<>();
    private final Map<Object, List<List<String>>> samples = new HashMap<>();
    private final Map<Object, Supplier<List<List<String>>>> wantedSamples = new LinkedHashMap<>();
    private int finished;

    QueryStages(Actions actions, Sizing sizing) {
        this.sizing = sizing;
        this.actions = actions;
    }

    QueryStage of(StageNode node) {
        return stages.get(node.stage());
    }

    /** Returns the stage's id. It runs with the next {@link #run}. */
    int add(QueryStage stage) {
        stages.add(stage);
        return stages.size() - 1;
    }

    /**
     * The rows of a sample, once a {@link #run} has taken it. They are texts, and none is NULL.
     *
     * @param subject is equal for the same operator in every round
     * @param partitions how many of the first to look at
     */
    Optional<List<List<String>>> sample(
            Object subject, Fragment rows, List<Attribute> columns, int partitions, StepLabel step) {
        if (!samples.containsKey(subject)) {
            Map<String, Expression> items = new LinkedHashMap<>();
            columns.forEach(column -> items.put("c" + items.size(), column));
            CollectCode code = new CollectCode(
                    FragmentSql.of(rows, items, step, sizing.policy().memoryPressure()));
            wantedSamples.put(
                    subject,
                    () -> CollectCode.concatenate(actions.run(
                            rows.dataset(),
                            IntStream.range(0, partitions).boxed().toList(),
                            code)));
        }
        return Optional.ofNullable(samples.get(subject));
    }

    /** Runs the new stages side by side, and then takes the samples. Estimates stand if the actions give no sizes. */
    void run() {
        List<QueryStage> wanted = stages.subList(finished, stages.size());
        if (wanted.isEmpty() && wantedSamples.isEmpty()) {
            throw new IllegalStateException("the plan waits, and for nothing");
        }
        Map<String, ShuffleDependency> shuffles = new LinkedHashMap<>();
        wanted.forEach(stage -> shuffles.putIfAbsent(id(stage), stage.dependency()));
        List<ShuffleSizes> sizes = shuffles.isEmpty() ? List.of() : actions.materialize(List.copyOf(shuffles.values()));
        if (!sizes.isEmpty()) {
            List<String> ids = List.copyOf(shuffles.keySet());
            wanted.forEach(stage -> stage.measured(sizes.get(ids.indexOf(id(stage)))));
        }
        finished = stages.size();
        wantedSamples.forEach((subject, take) -> samples.put(subject, take.get()));
        wantedSamples.clear();
    }

    private static String id(QueryStage stage) {
        return stage.dependency().handle().id();
    }
}
