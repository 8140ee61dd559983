package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Adds computed attributes to each row. */
public record ProjectNode(Origin origin, PlanNode input, Map<Attribute, Expression> assignments) implements PlanNode {
    /** The input itself if there is nothing to add. */
    public static PlanNode of(Origin origin, PlanNode input, Map<Attribute, Expression> assignments) {
        return assignments.isEmpty() ? input : new ProjectNode(origin, input, assignments);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public Collection<Attribute> produced() {
        return assignments.keySet();
    }

    @Override
    public Collection<Expression> expressions() {
        return assignments.values();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new ProjectNode(origin, inputs.get(0), names.assignments(assignments, names::expression));
    }
}
