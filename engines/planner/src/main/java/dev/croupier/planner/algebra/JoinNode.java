package dev.croupier.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A join on all the conjuncts.
 *
 * @param marker what a {@link JoinKind#MARK} join adds
 * @param shuffled whether its sides have been shuffled for it, after which it is not planned again
 */
public record JoinNode(
        Origin origin,
        JoinKind kind,
        PlanNode left,
        PlanNode right,
        List<Expression> conjuncts,
        Optional<Attribute> marker,
        boolean shuffled)
        implements PlanNode {
    /** A conjunct that equates a value of the left side with one of the right. DuckDB has given both one type. */
    public record Equality(Expression conjunct, Expression left, Expression right) {
        /** The equality that a conjunct is, if it is one between these attributes. */
        public static Optional<Equality> of(Expression conjunct, Set<Attribute> left, Set<Attribute> right) {
            if (!(conjunct.is(Operation.EQUAL) || conjunct.is(Operation.NOT_DISTINCT))
                    || Functions.isVolatile(conjunct)) {
                return Optional.empty();
            }
            for (int first = 0; first < 2; first++) {
                Expression one = conjunct.arguments().get(first);
                Expression other = conjunct.arguments().get(1 - first);
                if (isOver(one, left) && isOver(other, right)) {
                    return Optional.of(new Equality(conjunct, one, other));
                }
            }
            return Optional.empty();
        }

        public Expression side(int side) {
            return side == 0 ? left : right;
        }

        private static boolean isOver(Expression operand, Set<Attribute> attributes) {
            Set<Attribute> references = operand.references();
            return !references.isEmpty() && attributes.containsAll(references);
        }
    }

    public JoinNode(Origin origin, JoinKind kind, PlanNode left, PlanNode right, List<Expression> conjuncts) {
        this(origin, kind, left, right, conjuncts, Optional.empty(), false);
    }

    public List<Equality> equalities() {
        Set<Attribute> ofLeft = left.output();
        Set<Attribute> ofRight = right.output();
        List<Equality> equalities = new ArrayList<>();
        conjuncts.forEach(conjunct -> Equality.of(conjunct, ofLeft, ofRight).ifPresent(equalities::add));
        return equalities;
    }

    /** Whether no conjunct is ever NULL. */
    public boolean isNullSafe() {
        return conjuncts.stream().allMatch(conjunct -> conjunct.is(Operation.NOT_DISTINCT));
    }

    /** Whether the planner still has the choice of its place among other joins, and of broadcasting a side. */
    public boolean isOpen() {
        return !shuffled && origin.partitions() == null;
    }

    public JoinNode shuffledAs(List<PlanNode> sides) {
        return new JoinNode(origin, kind, sides.get(0), sides.get(1), conjuncts, marker, true);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(left, right);
    }

    @Override
    public List<PlanNode> visibleInputs() {
        return kind.hidesRight() ? List.of(left) : inputs();
    }

    @Override
    public Collection<Attribute> produced() {
        return marker.map(List::of).orElse(List.of());
    }

    @Override
    public List<Expression> expressions() {
        return conjuncts;
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new JoinNode(
                origin,
                kind,
                inputs.get(0),
                inputs.get(1),
                names.expressions(conjuncts),
                marker.map(names::attribute),
                shuffled);
    }
}
