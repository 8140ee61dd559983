package dev.croupier.planner.exchange;

import static java.util.Objects.requireNonNull;

import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.algebra.StageNode;
import dev.croupier.planner.task.Pipeline;
import dev.croupier.planner.task.StepLabel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Takes a plan to the point where its results can be computed. Each round asks for every stage that is ready, runs them
 * side by side, puts their results in their place, and plans the rest again from real sizes.
 */
public final class AdaptivePlanner {
    /**
     * The last stage of a result.
     *
     * @param isTiny whether it has no shuffle, and so little input that a driver could run it
     */
    public record ResultStage(Dataset dataset, Pipeline pipeline, boolean isTiny) {
        public List<Integer> partitions() {
            return IntStream.range(0, dataset.partitions()).boxed().toList();
        }
    }

    private final Planning planning;
    private final List<Relation> results;
    private final Map<Integer, Planned> ready = new HashMap<>();

    /** With {@code explains}, each stage tells of its operators beside its choices. */
    public AdaptivePlanner(QueryPlan plan, PlanBuilder builder, Sizing sizing, Actions actions, boolean explains) {
        planning = new Planning(plan, builder, sizing, actions, explains);
        results = new ArrayList<>(plan.results());
    }

    /** Runs all the stages before the last of some results, which are given by their index. */
    public void prepare(List<Integer> wanted) {
        while (true) {
            AddExchanges round = new AddExchanges(planning);
            boolean waits = false;
            for (int index : wanted) {
                Relation result = results.get(index);
                if (!ready.containsKey(index)) {
                    Planned planned = round.plan(result.node(), Set.copyOf(result.attributes()), Set.of());
                    results.set(index, result.of(planned.node()));
                    planned.ready().ifPresent(fragment -> ready.put(index, planned));
                    waits |= planned.waits();
                }
            }
            if (!waits) {
                return;
            }
            planning.stages().run();
            planning.ctes().finishRound();
            results.replaceAll(result -> result.of(planning.ctes().resolve(result.node())));
        }
    }

    /** The stage that gives a result to a step. It runs the stages before that, unless they have run. */
    public ResultStage last(int index, StepLabel taker) {
        prepare(List.of(index));
        Relation result = results.get(index);
        Planned planned = requireNonNull(ready.get(index));
        Fragment fragment = planning.explained(planned);
        Map<String, Expression> columns = new LinkedHashMap<>();
        result.names().forEach(name -> columns.put(name, result.attributes().get(columns.size())));
        long most = planning.sizing().policy().smallestPartitionBytes();
        boolean tiny = planned.node().nodes().stream().allMatch(node -> planning.isLight(node, most))
                && planned.node().nodes().stream().noneMatch(node -> node instanceof StageNode)
                && planning.inputBytes(planned.node()) < most;
        return new ResultStage(
                fragment.dataset().then(taker),
                FragmentSql.of(
                        fragment, columns, taker, planning.sizing().policy().memoryPressure()),
                tiny);
    }
}
