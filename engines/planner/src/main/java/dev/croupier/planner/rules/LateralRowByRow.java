package dev.croupier.planner.rules;

import static java.util.Objects.requireNonNull;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.LateralNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.UnnestNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * DuckDB decorrelates {@code FROM t, unnest(t.list)} into a join of {@code t} with a query over its own distinct values.
 * If that query works row by row, this applies it to the rows of {@code t} themselves, with no shuffle.
 */
final class LateralRowByRow {
    private LateralRowByRow() {}

    static PlanNode apply(PlanNode node, QueryPlan plan) {
        if (!(node instanceof JoinNode join)
                || join.kind() != JoinKind.INNER
                || !(join.left() instanceof CteNode outer)
                || !(belowRowByRow(join.right()) instanceof AggregateNode values)
                || !values.aggregates().isEmpty()
                || values.groupingSets().size() > 1
                || !(values.input() instanceof CteNode inner)
                || inner.cte() != outer.cte()) {
            return node;
        }
        Map<Attribute, Attribute> outerOf = new HashMap<>();
        outer.columns().forEach((own, inDefinition) -> outerOf.put(inDefinition, own));
        Map<Attribute, Expression> keys = OrderedMaps.of(
                values.keys(), key -> requireNonNull(outerOf.get(inner.columns().get(key))));
        List<JoinNode.Equality> correlations = join.equalities().stream()
                .filter(equality -> equality.conjunct().is(Operation.NOT_DISTINCT)
                        && equality.right() instanceof Attribute key
                        && equality.left().equals(keys.get(key)))
                .toList();
        List<Expression> matched =
                correlations.stream().map(JoinNode.Equality::right).toList();
        if (!matched.containsAll(values.keys())
                && values.keys().stream()
                        .noneMatch(key -> matched.contains(key)
                                && numbersRows(
                                        plan.definition(outer),
                                        requireNonNull(inner.columns().get(key))))) {
            return node;
        }
        List<Expression> rest = new ArrayList<>(join.conjuncts());
        correlations.forEach(equality -> rest.remove(equality.conjunct()));
        return FilterNode.of(join.origin(), over(join.right(), ProjectNode.of(join.origin(), outer, keys)), rest);
    }

    private static boolean isRowByRow(PlanNode node) {
        return (node instanceof FilterNode
                        || node instanceof ProjectNode
                        || node instanceof UnnestNode
                        || node instanceof LateralNode)
                && Functions.isRepeatable(node);
    }

    private static PlanNode belowRowByRow(PlanNode node) {
        return isRowByRow(node) ? belowRowByRow(node.inputs().get(0)) : node;
    }

    private static PlanNode over(PlanNode node, PlanNode rows) {
        return isRowByRow(node) ? node.mapInputs(input -> over(input, rows)) : rows;
    }

    /** Whether no two rows have the same value of the attribute. */
    private static boolean numbersRows(PlanNode node, Attribute attribute) {
        if (node instanceof FilterNode || node instanceof ProjectNode) {
            return numbersRows(node.inputs().get(0), attribute);
        }
        return node instanceof WindowNode window
                && window.partitionBy().isEmpty()
                && WindowCall.ROW_NUMBER.equals(window.functions().get(attribute));
    }
}
