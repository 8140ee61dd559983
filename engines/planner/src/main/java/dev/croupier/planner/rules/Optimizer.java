package dev.croupier.planner.rules;

import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.QueryPlan;

/** Applies the rules, once, before anything runs. DuckDB has already simplified each query by itself. */
public final class Optimizer {
    private Optimizer() {}

    public static QueryPlan optimize(QueryPlan bound, PlanBuilder builder) {
        QueryPlan plan = bound.map(tree -> tree.transformUp(node -> LateralRowByRow.apply(node, bound)));
        // Pruning comes first too: it removes what would keep a CTE from being inlined, or a filter from moving.
        plan = PruneColumns.apply(InlineCtes.apply(PruneColumns.apply(plan), builder));
        return PruneColumns.apply(
                RemoveSorts.apply(plan.map(tree -> PushFilters.apply(tree).transformUp(PushLimit::apply))));
    }
}
