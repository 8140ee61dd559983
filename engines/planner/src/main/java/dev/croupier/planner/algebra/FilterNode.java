package dev.croupier.planner.algebra;

import java.util.List;

/** The rows that meet all the conjuncts. */
public record FilterNode(Origin origin, PlanNode input, List<Expression> conjuncts) implements PlanNode {
    /** The input itself if there is no conjunct. */
    public static PlanNode of(Origin origin, PlanNode input, List<Expression> conjuncts) {
        return conjuncts.isEmpty() ? input : new FilterNode(origin, input, conjuncts);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expression> expressions() {
        return conjuncts;
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new FilterNode(origin, inputs.get(0), names.expressions(conjuncts));
    }
}
