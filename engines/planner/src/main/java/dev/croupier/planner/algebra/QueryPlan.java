package dev.croupier.planner.algebra;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * All that a job computes.
 *
 * @param ctes the rows that {@link CteNode}s stand for, by id, each after those that it uses
 */
public record QueryPlan(Map<Integer, PlanNode> ctes, List<Relation> results) {
    /** Applies a change to the tree of each CTE and each result. */
    public QueryPlan map(UnaryOperator<PlanNode> change) {
        Map<Integer, PlanNode> changed = new LinkedHashMap<>(ctes);
        changed.replaceAll((id, definition) -> change.apply(definition));
        return new QueryPlan(
                changed,
                results.stream()
                        .map(result -> result.of(change.apply(result.node())))
                        .toList());
    }

    public PlanNode definition(CteNode use) {
        return requireNonNull(ctes.get(use.cte()));
    }

    /** The nodes of one class in all its trees. */
    public <T extends PlanNode> List<T> all(Class<T> type) {
        return Stream.concat(ctes.values().stream(), results.stream().map(Relation::node))
                .flatMap(tree -> tree.nodes().stream())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }
}
