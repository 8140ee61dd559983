package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of each input in turn.
 *
 * @param columns for each of its own attributes, that of each input
 */
public record UnionNode(Origin origin, List<PlanNode> inputs, Map<Attribute, List<Attribute>> columns)
        implements PlanNode {
    /** What each of its attributes is in one input. */
    public Map<Attribute, Expression> from(int input) {
        Map<Attribute, Expression> from = new LinkedHashMap<>();
        columns.forEach((own, theirs) -> from.put(own, theirs.get(input)));
        return from;
    }

    @Override
    public List<PlanNode> visibleInputs() {
        return List.of();
    }

    @Override
    public Collection<Attribute> produced() {
        return columns.keySet();
    }

    @Override
    public List<Attribute> expressions() {
        return columns.values().stream().flatMap(List::stream).toList();
    }

    @Override
    public PlanNode copy(List<PlanNode> others, Renaming names) {
        return new UnionNode(origin, others, names.assignments(columns, names::attributes));
    }
}
