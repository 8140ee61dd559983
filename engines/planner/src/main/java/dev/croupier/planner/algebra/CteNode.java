package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * One use of rows that a {@link QueryPlan} defines once.
 *
 * @param columns the definition's attribute for each of its own
 */
public record CteNode(Origin origin, int cte, Map<Attribute, Attribute> columns) implements PlanNode {
    @Override
    public Collection<Attribute> produced() {
        return columns.keySet();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new CteNode(origin, cte, names.assignments(columns, same -> same));
    }
}
