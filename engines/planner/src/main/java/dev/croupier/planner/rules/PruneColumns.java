package dev.croupier.planner.rules;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.UnionNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes the attributes that no result depends on, and the operators and CTEs that make only such. */
final class PruneColumns {
    private final Map<Integer, Set<Attribute>> neededOfCtes = new HashMap<>();

    private PruneColumns() {}

    static QueryPlan apply(QueryPlan plan) {
        PruneColumns rule = new PruneColumns();
        List<Relation> results = plan.results().stream()
                .map(result -> result.of(rule.prune(result.node(), Set.copyOf(result.attributes()))))
                .toList();
        Map<Integer, PlanNode> ctes = new LinkedHashMap<>(plan.ctes());
        List<Integer> usersFirst = new ArrayList<>(ctes.keySet());
        Collections.reverse(usersFirst);
        for (int id : usersFirst) {
            Set<Attribute> needed = rule.neededOfCtes.get(id);
            ctes.computeIfPresent(id, (same, definition) -> needed == null ? null : rule.prune(definition, needed));
        }
        return new QueryPlan(ctes, results);
    }

    private PlanNode prune(PlanNode node, Set<Attribute> needed) {
        PlanNode pruned = withoutUnneeded(node, needed);
        if (!node.inputs().isEmpty() && pruned == node.inputs().get(0)) {
            return prune(pruned, needed);
        }
        Set<Attribute> required = pruned.required(needed);
        return pruned.mapInputs(input -> prune(input, required));
    }

    /** Its first input, if nothing is left of the node. */
    private PlanNode withoutUnneeded(PlanNode node, Set<Attribute> needed) {
        if (node instanceof ScanNode scan) {
            return new ScanNode(
                    scan.origin(), scan.table(), OrderedMaps.only(scan.columns(), needed), scan.conditions());
        } else if (node instanceof CteNode use) {
            Map<Attribute, Attribute> columns = OrderedMaps.only(use.columns(), needed);
            neededOfCtes.computeIfAbsent(use.cte(), id -> new HashSet<>()).addAll(columns.values());
            return new CteNode(use.origin(), use.cte(), columns);
        } else if (node instanceof ProjectNode project) {
            return ProjectNode.of(project.origin(), project.input(), OrderedMaps.only(project.assignments(), needed));
        } else if (node instanceof WindowNode window) {
            Map<Attribute, WindowCall> functions = OrderedMaps.only(window.functions(), needed);
            return functions.isEmpty() ? window.input() : window.with(functions, window.top());
        } else if (node instanceof AggregateNode aggregate) {
            return aggregate.with(OrderedMaps.only(aggregate.aggregates(), needed));
        } else if (node instanceof UnionNode union) {
            return new UnionNode(union.origin(), union.inputs(), OrderedMaps.only(union.columns(), needed));
        } else if (node instanceof JoinNode join
                && join.marker().filter(marker -> !needed.contains(marker)).isPresent()) {
            return join.left();
        }
        return node;
    }
}
