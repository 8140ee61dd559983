package dev.croupier.planner.cost;

import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.Predicates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of a join, if the keys of the side that has fewer are all among those of the other. */
final class JoinEstimates {
    private static final double UNMATCHED = 0.5;

    private JoinEstimates() {}

    static Estimate of(JoinNode join, Estimate left, Estimate right) {
        List<JoinNode.Equality> keys = join.equalities();
        double pairs = pairs(keys, left, right);
        double rows = switch (join.kind()) {
            case INNER -> pairs;
            case LEFT -> Math.max(pairs, left.rows());
            case FULL, ASOF_FULL, ASOF_RIGHT -> Math.max(pairs, left.rows() + right.rows());
            case SEMI -> left.rows() * matched(keys, left, right);
            case ANTI -> left.rows() * Math.max(UNMATCHED, 1 - matched(keys, left, right));
            case MARK, SINGLE, ASOF_INNER, ASOF_LEFT, ASOF_SEMI, ASOF_ANTI -> left.rows();
        };
        Estimate both = left.withRows(rows).with(right.withRows(rows).columns());
        if (join.kind() != JoinKind.INNER && join.kind() != JoinKind.SEMI) {
            return both;
        }
        Map<Attribute, ColumnStatistics> common = new HashMap<>();
        List<Expression> others = new ArrayList<>(join.conjuncts());
        for (JoinNode.Equality key : keys) {
            others.remove(key.conjunct());
            double distinct = Math.min(left.distinct(key.left()), right.distinct(key.right()));
            for (int side = 0; side < 2 && !Double.isNaN(distinct); side++) {
                Predicates.widened(key.side(side))
                        .ifPresent(own -> common.put(own, both.of(own).withDistinct(distinct)));
            }
        }
        return Selectivity.filter(both.with(common), others);
    }

    /** Keys of several columns are seldom independent, and so count as no more values than the smaller side has rows. */
    static double pairs(List<JoinNode.Equality> keys, Estimate left, Estimate right) {
        double fewerRows = Math.min(left.rows(), right.rows());
        double most = 1;
        double product = 1;
        for (JoinNode.Equality key : independent(keys)) {
            double ofLeft = left.distinct(key.left());
            double ofRight = right.distinct(key.right());
            double values =
                    Math.max(Double.isNaN(ofLeft) ? fewerRows : ofLeft, Double.isNaN(ofRight) ? fewerRows : ofRight);
            most = Math.max(most, values);
            product *= values;
        }
        return left.rows() * right.rows() / Math.max(most, Math.min(product, fewerRows));
    }

    /** The share of the left side's rows that have a match. */
    static double matched(List<JoinNode.Equality> keys, Estimate left, Estimate right) {
        double share = 1;
        for (JoinNode.Equality key : keys) {
            double ofLeft = left.distinct(key.left());
            double ofRight = right.distinct(key.right());
            share = Math.min(
                    share,
                    (Double.isNaN(ofRight) ? right.rows() : ofRight) / (Double.isNaN(ofLeft) ? left.rows() : ofLeft));
        }
        return share;
    }

    /** DuckDB adds the equalities that follow from others, which drop no more rows. */
    private static List<JoinNode.Equality> independent(List<JoinNode.Equality> keys) {
        Set<Expression> seen = new HashSet<>();
        List<JoinNode.Equality> independent = new ArrayList<>();
        for (JoinNode.Equality key : keys) {
            boolean newLeft = seen.add(key.left());
            if (seen.add(key.right()) && newLeft) {
                independent.add(key);
            }
        }
        return independent;
    }
}
