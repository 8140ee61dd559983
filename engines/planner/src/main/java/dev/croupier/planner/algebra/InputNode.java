package dev.croupier.planner.algebra;

import dev.croupier.planner.task.Input;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * What each task reads of a table or of a shuffle. It takes their place once an operator has been given to a stage.
 *
 * @param columns the input's name for each attribute
 */
public record InputNode(Origin origin, Input input, Map<Attribute, String> columns) implements PlanNode {
    @Override
    public Collection<Attribute> produced() {
        return columns.keySet();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new InputNode(origin, input, names.assignments(columns, same -> same));
    }
}
