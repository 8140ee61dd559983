package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The rows that a stage has written to a shuffle.
 *
 * @param columns the stage's attribute for each of its own
 */
public record StageNode(Origin origin, int stage, Map<Attribute, Attribute> columns) implements PlanNode {
    @Override
    public Collection<Attribute> produced() {
        return columns.keySet();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new StageNode(origin, stage, names.assignments(columns, same -> same));
    }
}
