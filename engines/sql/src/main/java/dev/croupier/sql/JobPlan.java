package dev.croupier.sql;

import dev.croupier.lineage.Actions;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.exchange.AdaptivePlanner;
import dev.croupier.planner.exchange.Sizing;
import dev.croupier.planner.rules.Optimizer;
import dev.croupier.planner.task.CollectCode;
import dev.croupier.planner.task.StepLabel;
import dev.croupier.sql.verbs.End;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ends of a job, optimized together, and the last stage of each. */
final class JobPlan {
    private final List<Relation> results = new ArrayList<>();
    private final QueryPlan optimized;
    private final AdaptivePlanner planner;

    /** See {@link AdaptivePlanner} for {@code explains}. */
    JobPlan(List<Relation> wanted, PlanBuilder builder, Sizing sizing, Actions actions, boolean explains) {
        results.addAll(wanted);
        optimized = RejectsTable.narrow(Optimizer.optimize(builder.plan(results), builder));
        planner = new AdaptivePlanner(optimized, builder, sizing, actions, explains);
    }

    /** All that the ends may ask for. */
    static List<Relation> resultsOf(List<End> ends) {
        return ends.stream()
                .flatMap(end ->
                        end instanceof End.SetAside bad ? Stream.of(bad.rows(), bad.first()) : Stream.of(end.rows()))
                .toList();
    }

    QueryPlan optimized() {
        return optimized;
    }

    /** Runs the stages before the last of several results, side by side. */
    void prepare(List<Relation> together) {
        planner.prepare(together.stream().map(this::index).toList());
    }

    AdaptivePlanner.ResultStage last(Relation result, StepLabel taker) {
        return planner.last(index(result), taker);
    }

    /** The rows of a result that are all texts, in order. The driver computes them itself if that is little work. */
    List<List<String>> collect(Relation result, StepLabel taker, Actions actions) {
        AdaptivePlanner.ResultStage stage = last(result, taker);
        CollectCode code = new CollectCode(stage.pipeline());
        return CollectCode.concatenate(
                stage.isTiny()
                        ? actions.take(stage.dataset(), stage.partitions(), code)
                        : actions.run(stage.dataset(), stage.partitions(), code));
    }

    private int index(Relation result) {
        return IntStream.range(0, results.size())
                .filter(index -> results.get(index).node() == result.node())
                .findFirst()
                .orElseThrow();
    }
}
