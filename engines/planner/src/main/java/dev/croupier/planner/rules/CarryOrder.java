package dev.croupier.planner.rules;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.SortNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Gives the order of a sort to the functions above it that rely on it, such as {@code list} and {@code row_number}. One
 * DuckDB would hand them their rows in that order, and a shuffle does not.
 */
final class CarryOrder {
    private CarryOrder() {}

    static PlanNode apply(PlanNode node) {
        if (node instanceof AggregateNode aggregate) {
            return SortNode.behind(aggregate.input())
                    .map(sort -> carry(sort, aggregate))
                    .orElse(node);
        }
        if (node instanceof WindowNode window && window.orderBy().isEmpty()) {
            return SortNode.behind(window.input())
                    .map(sort -> carry(sort, window))
                    .orElse(node);
        }
        return node;
    }

    /** A DISTINCT call may be ordered only by its arguments. */
    private static PlanNode carry(SortNode sort, AggregateNode aggregate) {
        Map<Attribute, FunctionCall> calls = new LinkedHashMap<>(aggregate.aggregates());
        calls.replaceAll((attribute, call) -> Functions.reliesOnRowOrder(call)
                        && (call.mode() == FunctionCall.Mode.ALL
                                || call.arguments().containsAll(sort.expressions()))
                ? call.orderedBy(sort.orderings())
                : call);
        return aggregate.with(calls);
    }

    /** With no order all rows are peers, which a function that does not count rows must go on seeing. The sort is repeated above, for the next window.
     */
    private static PlanNode carry(SortNode sort, WindowNode window) {
        Map<Attribute, WindowCall> ordered = new LinkedHashMap<>();
        Map<Attribute, WindowCall> others = new LinkedHashMap<>();
        window.functions().forEach((attribute, call) -> {
            boolean byRows = call.frame().sql(Attribute::name).startsWith("ROWS")
                    && !call.frame().equals(WindowCall.ALL_ROWS);
            if (Functions.reliesOnRowOrder(call.function())
                    || (byRows && Functions.AGGREGATES.contains(call.function().name()))) {
                ordered.put(attribute, byRows ? call : new WindowCall(call.function(), WindowCall.ALL_ROWS));
            } else {
                others.put(attribute, call);
            }
        });
        PlanNode result = others.isEmpty() ? window.input() : window.with(others, window.top());
        if (!ordered.isEmpty()) {
            result = new WindowNode(window.origin(), result, window.partitionBy(), sort.orderings(), ordered);
        }
        return sort.withInput(result);
    }
}
