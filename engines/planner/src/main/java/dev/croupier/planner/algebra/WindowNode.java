package dev.croupier.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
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
    /** What each rank is when all rows are peers. */
    private static final Map<String, String> TIED =
            Map.of("rank", "1", "dense_rank", "1", "rank_dense", "1", "percent_rank", "0", "cume_dist", "1");

    public WindowNode(
            Origin origin,
            PlanNode input,
            List<Attribute> partitionBy,
            List<Ordering> orderBy,
            Map<Attribute, WindowCall> functions) {
        this(origin, input, partitionBy, orderBy, functions, OptionalLong.empty());
    }

    /**
     * Makes constants of the ranks that have no order. They then need no shuffle, and do not reach DuckDB, whose {@code
     * dense_rank} can crash in a window that sorts nothing.
     */
    public static PlanNode of(
            Origin origin,
            PlanNode input,
            List<Attribute> partitionBy,
            List<Ordering> orderBy,
            Map<Attribute, WindowCall> functions) {
        Map<Attribute, Expression> constants = new LinkedHashMap<>();
        Map<Attribute, WindowCall> others = new LinkedHashMap<>();
        functions.forEach((result, call) -> {
            String tied = TIED.get(call.function().name());
            if (tied != null && orderBy.isEmpty() && call.function().orderings().isEmpty()) {
                constants.put(result, Operation.cast(Operation.constant(tied), result.type()));
            } else {
                others.put(result, call);
            }
        });
        return ProjectNode.of(
                origin,
                others.isEmpty() ? input : new WindowNode(origin, input, partitionBy, orderBy, others),
                constants);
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
