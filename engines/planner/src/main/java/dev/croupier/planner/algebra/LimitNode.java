package dev.croupier.planner.algebra;

import java.util.List;

/**
 * So many rows after the first {@code offset}, taking partitions in order.
 *
 * @param partial whether each partition may give that many, since the parent takes only the first
 */
public record LimitNode(Origin origin, PlanNode input, long count, long offset, boolean partial) implements PlanNode {
    /** The count of a bare OFFSET. It is the most that DuckDB takes. */
    public static final long ALL = 1L << 62;

    /** How many of its input's first rows it looks at. */
    public long reach() {
        return count + Math.min(offset, ALL - count);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new LimitNode(origin, inputs.get(0), count, offset, partial);
    }
}
