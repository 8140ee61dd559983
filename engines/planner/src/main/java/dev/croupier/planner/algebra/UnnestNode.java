package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A row for each place in the longest of a row's lists, with the element of each. */
public record UnnestNode(Origin origin, PlanNode input, Map<Attribute, Expression> lists) implements PlanNode {
    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public Collection<Attribute> produced() {
        return lists.keySet();
    }

    @Override
    public Collection<Expression> expressions() {
        return lists.values();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new UnnestNode(origin, inputs.get(0), names.assignments(lists, names::expression));
    }
}
