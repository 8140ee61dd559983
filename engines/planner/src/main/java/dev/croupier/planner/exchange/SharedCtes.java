package dev.croupier.planner.exchange;

import static java.util.Objects.requireNonNull;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.StageNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The CTEs that have several uses. Each becomes a stage, so that it is computed once and all see the same rows. */
final class SharedCtes {
    private final Map<Integer, PlanNode> definitions;
    private final Map<Integer, Set<Attribute>> needed = new HashMap<>();
    private final Map<Integer, StageNode> stored = new HashMap<>();
    private final Set<Integer> advanced = new HashSet<>();

    SharedCtes(QueryPlan plan) {
        definitions = new HashMap<>(plan.ctes());
        plan.all(CteNode.class)
                .forEach(use -> needed.computeIfAbsent(use.cte(), id -> new HashSet<>())
                        .addAll(use.columns().values()));
    }

    PlanNode definition(CteNode use) {
        return requireNonNull(definitions.get(use.cte()));
    }

    /** Plans a CTE as far as this round can, once however many of its uses ask. */
    void advance(CteNode use, AddExchanges round, Planning planning) {
        if (advanced.add(use.cte())) {
            Set<Attribute> columns = requireNonNull(needed.get(use.cte()));
            Planned planned = round.plan(definition(use), columns, Set.of());
            if (planned.waits()) {
                definitions.put(use.cte(), planned.node());
            } else {
                stored.put(use.cte(), (StageNode)
                        planning.shuffle(use.origin(), planned, columns, new Partitioning.Stored())
                                .node());
            }
        }
    }

    /** For when the round's stages have run. */
    void finishRound() {
        advanced.clear();
        definitions.keySet().removeAll(stored.keySet());
        definitions.replaceAll((id, definition) -> resolve(definition));
    }

    /** Puts its stage in the place of each CTE that has run. */
    PlanNode resolve(PlanNode tree) {
        return tree.transformUp(node -> node instanceof CteNode use && stored.containsKey(use.cte())
                ? new StageNode(use.origin(), stored.get(use.cte()).stage(), use.columns())
                : node);
    }
}
