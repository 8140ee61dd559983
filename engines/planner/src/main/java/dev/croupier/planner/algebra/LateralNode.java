package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;

/** Each row beside each row that a table function makes of it. */
public record LateralNode(Origin origin, PlanNode input, Expression function, List<Attribute> columns)
        implements PlanNode {
    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public Collection<Attribute> produced() {
        return columns;
    }

    @Override
    public List<Expression> expressions() {
        return List.of(function);
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new LateralNode(origin, inputs.get(0), names.expression(function), names.attributes(columns));
    }
}
