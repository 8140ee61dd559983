package dev.croupier.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Adds functions over one window to each row.
 *
 * @param top if its one function ranks rows, the greatest rank that the filter above it keeps
 */
public record WindowNode(
        Origin origin,
        PlanNode input,
        List<Attribute> partitionBy,
        List<Ordering> orderBy,
        Map<Attribute, WindowCall> functions,
        OptionalLong top)
        implements PlanNode {
    public WindowNode(
            Origin origin,
            PlanNode input,
            List<Attribute> partitionBy,
            List<Ordering> orderBy,
            Map<Attribute, WindowCall> functions) {
        this(origin, input, partitionBy, orderBy, functions, OptionalLong.empty());
    }

    public WindowNode with(Map<Attribute, WindowCall> others, OptionalLong otherTop) {
        return new WindowNode(origin, input, partitionBy, orderBy, others, otherTop);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public Collection<Attribute> produced() {
        return functions.keySet();
    }

    @Override
    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(partitionBy);
        all.addAll(Ordering.keys(orderBy));
        for (WindowCall call : functions.values()) {
            all.addAll(call.function().expressions());
            all.add(call.frame());
        }
        return all;
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new WindowNode(
                origin,
                inputs.get(0),
                names.attributes(partitionBy),
                names.orderings(orderBy),
                names.assignments(
                        functions, call -> new WindowCall(names.call(call.function()), names.expression(call.frame()))),
                top);
    }
}
