package dev.croupier.planner.rules;

import static java.util.Objects.requireNonNull;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.Renaming;
import dev.croupier.planner.algebra.SortNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts a CTE in the place of its only use, or of each if it is just a filtered scan: each use then reads only its own
 * files and columns. The users of a sorted CTE that stays each sort it themselves, if they need that.
 */
final class InlineCtes {
    private final PlanBuilder builder;
    private final Map<Integer, PlanNode> inlined = new HashMap<>();
    private final Map<Integer, PlanNode> kept = new LinkedHashMap<>();

    private InlineCtes(PlanBuilder builder) {
        this.builder = builder;
    }

    static QueryPlan apply(QueryPlan plan, PlanBuilder builder) {
        Map<Integer, Integer> uses = new HashMap<>();
        plan.all(CteNode.class).forEach(use -> uses.merge(use.cte(), 1, Integer::sum));
        InlineCtes rule = new InlineCtes(builder);
        plan.ctes().forEach((id, definition) -> {
            PlanNode whole = rule.rewrite(definition);
            boolean inlines =
                    uses.getOrDefault(id, 0) == 1 || whole.nodes().stream().allMatch(InlineCtes::isCheap);
            (inlines ? rule.inlined : rule.kept).put(id, whole);
        });
        return new QueryPlan(
                rule.kept,
                plan.results().stream()
                        .map(result -> result.of(rule.rewrite(result.node())))
                        .toList());
    }

    private static boolean isCheap(PlanNode node) {
        return (node.inputs().isEmpty() || node instanceof FilterNode || node instanceof ProjectNode)
                && Functions.isRepeatable(node);
    }

    private PlanNode rewrite(PlanNode tree) {
        return tree.transformUp(node -> node instanceof CteNode use ? resolve(use) : CarryOrder.apply(node));
    }

    private PlanNode resolve(CteNode use) {
        Map<Attribute, Attribute> own = new HashMap<>();
        use.columns().forEach((attribute, inDefinition) -> own.put(inDefinition, attribute));
        Renaming names = builder.fresh(own);
        PlanNode definition = inlined.get(use.cte());
        if (definition != null) {
            return definition.renamed(names);
        }
        return SortNode.behind(requireNonNull(kept.get(use.cte())))
                .map(sort -> {
                    Map<Attribute, Attribute> columns = new LinkedHashMap<>(use.columns());
                    Expression.references(sort.expressions()).forEach(key -> columns.put(names.attribute(key), key));
                    return sort.copy(List.of(new CteNode(use.origin(), use.cte(), columns)), names);
                })
                .orElse(use);
    }
}
