package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A query that the planner does not look into, and so runs in one task: constants, or what cannot be distributed.
 *
 * @param query its SQL
 * @param inputColumns the columns of each input, by position
 */
public record OpaqueNode(
        Origin origin, Query query, List<PlanNode> inputs, List<List<Expression>> inputColumns, List<Attribute> columns)
        implements PlanNode {
    /**
     * SQL with a gap for each input, in order.
     *
     * @param obstacle why it cannot be distributed, or nothing if it always makes the same rows of no input
     * @param rows a guess at how many it makes beside those of its inputs
     * @param random whether it draws random values
     */
    public record Query(List<String> text, Optional<String> obstacle, double rows, boolean random) {}

    /** A query of the planner's own over one value of each row, with one gap. */
    public static OpaqueNode over(
            Origin origin, PlanNode input, Expression value, List<String> text, List<Attribute> columns) {
        return new OpaqueNode(
                origin,
                new Query(text, Optional.of("it is a sample"), 0, false),
                List.of(input),
                List.of(List.of(value)),
                columns);
    }

    @Override
    public List<PlanNode> visibleInputs() {
        return List.of();
    }

    @Override
    public Collection<Attribute> produced() {
        return columns;
    }

    @Override
    public List<Expression> expressions() {
        return inputColumns.stream().flatMap(List::stream).toList();
    }

    @Override
    public PlanNode copy(List<PlanNode> others, Renaming names) {
        return new OpaqueNode(
                origin, query, others, names.each(inputColumns, names::expressions), names.attributes(columns));
    }
}
