package dev.croupier.planner.cost;

import static java.util.Objects.requireNonNull;

import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.files.read.TableStatistics;
import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.LateralNode;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.OpaqueNode;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.Predicates;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.UnionNode;
import dev.croupier.planner.algebra.UnnestNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Estimates the rows of operators, from the statistics of tables and the real counts of finished stages. */
public final class Estimator {
    private static final double ELEMENTS_IN_A_LIST = 10;
    private static final double ROWS_IN_A_GROUP = 10;

    private final Function<PlanNode, Estimate> shared;
    private final IdentityHashMap<PlanNode, Estimate> known = new IdentityHashMap<>();

    /** Takes the source of the estimates for CTEs and stages. */
    public Estimator(Function<PlanNode, Estimate> shared) {
        this.shared = shared;
    }

    public Estimate of(PlanNode node) {
        Estimate estimate = known.get(node);
        if (estimate == null) {
            estimate = derive(node);
            known.put(node, estimate);
        }
        return estimate;
    }

    /** The size of those of a node's attributes that are needed. */
    public long bytes(PlanNode node, Set<Attribute> needed) {
        Set<Attribute> output = node.output();
        output.retainAll(needed);
        return of(node).bytes(output);
    }

    private Estimate derive(PlanNode node) {
        if (node instanceof ScanNode scan) {
            TableStatistics table = scan.table().statistics();
            return new Estimate(
                    table.rows(),
                    OrderedMaps.of(
                            scan.produced(),
                            own -> table.columns()
                                    .getOrDefault(scan.columns().get(own), ColumnStatistics.unknown(own.type()))));
        } else if (node instanceof JoinNode join) {
            return JoinEstimates.of(join, of(join.left()), of(join.right()));
        } else if (node instanceof OpaqueNode opaque) {
            return new Estimate(opaque.query().rows() + allInputRows(node), Map.of());
        } else if (node instanceof UnionNode union) {
            return new Estimate(
                    allInputRows(node),
                    of(union.inputs().get(0)).as(union.from(0)).columns());
        }
        return node.inputs().isEmpty()
                ? shared.apply(node)
                : derive(node, of(node.inputs().get(0)));
    }

    private static Estimate derive(PlanNode node, Estimate input) {
        if (node instanceof FilterNode filter) {
            return Selectivity.filter(input, filter.conjuncts());
        } else if (node instanceof ProjectNode project) {
            return input.with(OrderedMaps.of(
                    project.produced(),
                    own -> computed(own, requireNonNull(project.assignments().get(own)), input)));
        } else if (node instanceof AggregateNode aggregate) {
            double groups = 0;
            for (List<Attribute> keys : aggregate.groupingSets()) {
                groups += groups(input, keys);
            }
            return input.withRows(groups);
        } else if (node instanceof LimitNode limit) {
            return input.withRows(Math.min(input.rows(), (double) limit.count()));
        } else if (node instanceof UnnestNode || node instanceof LateralNode) {
            return input.withRows(input.rows() * ELEMENTS_IN_A_LIST);
        }
        return input;
    }

    private static double groups(Estimate input, List<Attribute> keys) {
        double groups = 1;
        for (Attribute key : keys) {
            double distinct = input.distinct(key);
            groups *= Double.isNaN(distinct) ? Math.max(1, input.rows() / ROWS_IN_A_GROUP) : distinct;
        }
        return Math.min(groups, input.rows());
    }

    /** A function has no more values than its one operand, and a text is taken to be as long as the longest. */
    private static ColumnStatistics computed(Attribute attribute, Expression value, Estimate input) {
        if (Predicates.widened(value).isPresent()) {
            return input.of(value);
        }
        ColumnStatistics unknown = ColumnStatistics.unknown(attribute.type());
        Set<Attribute> operands = value.references();
        double distinct = operands.size() > 1 || Functions.isVolatile(value) ? Double.NaN : 1;
        double width = unknown.width();
        for (Attribute operand : operands) {
            distinct *= input.distinct(operand);
            width = unknown.width() > Long.BYTES
                    ? Math.max(width, input.of(operand).width())
                    : width;
        }
        return new ColumnStatistics(width, distinct, Double.NaN, Double.NaN);
    }

    private double allInputRows(PlanNode node) {
        return node.inputs().stream().mapToDouble(input -> of(input).rows()).sum();
    }
}
