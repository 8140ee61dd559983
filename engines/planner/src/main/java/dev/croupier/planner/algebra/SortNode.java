package dev.croupier.planner.algebra;

import java.util.List;
import java.util.Optional;

/** The rows in order, over all partitions. Each key is an attribute. */
public record SortNode(Origin origin, PlanNode input, List<Ordering> orderings) implements PlanNode {
    /** The sort in whose order a node's rows are. */
    public static Optional<SortNode> behind(PlanNode node) {
        if (node instanceof FilterNode || node instanceof ProjectNode || node instanceof LimitNode) {
            return behind(node.inputs().get(0));
        }
        return node instanceof SortNode sort ? Optional.of(sort) : Optional.empty();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expression> expressions() {
        return Ordering.keys(orderings);
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new SortNode(origin, inputs.get(0), names.orderings(orderings));
    }
}
