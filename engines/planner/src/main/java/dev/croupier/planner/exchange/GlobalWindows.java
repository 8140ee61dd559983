package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.Ordering;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import dev.croupier.planner.task.PipelineRunner;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets all tasks share a window over everything. The rows are shuffled into ranges of the window's order. A task computes the functions within its range, and adds the total of the ranges before it.
 */
record GlobalWindows(Planning planning, WindowNode node, Set<Attribute> needed) {
    private static final Set<String> COUNTING_ROWS = Set.of("row_number", "rank");
    private static final Set<String> TOTALS = Set.of("count", "count_star", "sum", "min", "max");

    static boolean canSpread(WindowNode node) {
        return node.functions().values().stream().allMatch(call -> isTotal(node, call) || runs(call))
                && (node.orderBy().isEmpty()
                        || RangeSampler.sortKey(node.orderBy()).isPresent());
    }

    /** Whether it is an aggregate of all rows. */
    private static boolean isTotal(WindowNode node, WindowCall call) {
        return Functions.AGGREGATES.contains(call.function().name())
                && !Functions.reliesOnRowOrder(call.function())
                && (call.frame().equals(WindowCall.ALL_ROWS)
                        || (node.orderBy().isEmpty() && call.frame().equals(WindowCall.UP_TO_PEERS)));
    }

    private static boolean runs(WindowCall call) {
        FunctionCall function = call.function();
        boolean fromTheStart =
                call.frame().equals(WindowCall.UP_TO_PEERS) || call.frame().equals(WindowCall.UP_TO_ROW);
        return function.mode() == FunctionCall.Mode.ALL
                && function.orderings().isEmpty()
                && function.arguments().size() <= 1
                && function.expressions().stream().noneMatch(Functions::isVolatile)
                && (COUNTING_ROWS.contains(function.name()) || (TOTALS.contains(function.name()) && fromTheStart));
    }

    Planned plan(Planned input, int count) {
        Map<Attribute, WindowCall> running = new LinkedHashMap<>(node.functions());
        running.values().removeIf(call -> isTotal(node, call));
        if (node.orderBy().isEmpty() && !running.isEmpty()) {
            return inTheOrderOfTheRows(input, running.keySet());
        }
        if (running.isEmpty()) {
            PlanNode stored = store(input).node();
            return Planned.waiting(withTotals(stored, stored, Set.of()));
        }
        if (!RangeSampler.canSample(input.node())) {
            return planning.shuffle(node.origin(), input, node.required(needed), new Partitioning.Sampled())
                    .then(node);
        }
        Expression key = RangeSampler.sortKey(node.orderBy()).orElseThrow();
        return Planned.waiting(RangeSampler.ranges(planning, node.origin(), input, key, count)
                .map(ranges -> {
                    PlanNode ranged = planning.shuffle(
                                    node.origin(), input, node.required(needed), new Partitioning.Ranged(key, ranges))
                            .node();
                    Expression range = Operation.of(
                            "CASE",
                            ranges.bucket("?", 0),
                            Collections.nCopies(ranges.bounds().size(), key));
                    return withTotals(byRanges(ranged, range, running), ranged, running.keySet());
                })
                .orElse(node));
    }

    private Planned store(Planned input) {
        return planning.shuffle(
                Origin.of(node.origin().step()), input, node.required(needed), new Partitioning.Stored());
    }

    /** Stores each row with its place, by which the window is then ordered. */
    private Planned inTheOrderOfTheRows(Planned input, Set<Attribute> running) {
        Attribute partition = planning.builder().attribute("partition", "INTEGER");
        Attribute position = planning.builder().attribute("position", "BIGINT");
        Origin origin = node.origin();
        Planned placed = input.then(new ProjectNode(
                        origin,
                        node,
                        Map.of(partition, Operation.cast(Operation.constant(PipelineRunner.PARTITION), "INTEGER"))))
                .then(new WindowNode(origin, node, List.of(), List.of(), Map.of(position, WindowCall.ROW_NUMBER)));
        Map<Attribute, WindowCall> functions = new LinkedHashMap<>();
        node.functions()
                .forEach((result, call) -> functions.put(
                        result,
                        running.contains(result) ? call : new WindowCall(call.function(), WindowCall.ALL_ROWS)));
        WindowNode ordered = new WindowNode(
                origin,
                node,
                List.of(),
                List.of(Ordering.ascending(partition), Ordering.ascending(position)),
                functions);
        Planned stored = new GlobalWindows(planning, ordered, needed).store(placed);
        return Planned.waiting(ordered.withInput(stored.node()));
    }

    /** Puts the aggregates of all rows beside each. */
    private PlanNode withTotals(PlanNode rows, PlanNode stored, Set<Attribute> running) {
        Map<Attribute, FunctionCall> totals = new LinkedHashMap<>();
        node.functions().forEach((result, call) -> totals.put(result, call.function()));
        totals.keySet().removeAll(running);
        return totals.isEmpty()
                ? rows
                : new JoinNode(
                        open(),
                        JoinKind.INNER,
                        rows,
                        overCopy(AggregateNode.of(open(), stored, List.of(), totals), totals.keySet()),
                        List.of());
    }

    private PlanNode byRanges(PlanNode stored, Expression rangeOfRow, Map<Attribute, WindowCall> running) {
        PlanBuilder builder = planning.builder();
        Attribute range = builder.attribute("range", "INTEGER");
        PlanNode ranged = new ProjectNode(open(), stored, Map.of(range, rangeOfRow));
        Map<Attribute, WindowCall> within = new LinkedHashMap<>();
        Map<Attribute, FunctionCall> totals = new LinkedHashMap<>();
        Map<Attribute, WindowCall> before = new LinkedHashMap<>();
        Map<Attribute, Expression> results = new LinkedHashMap<>();
        running.forEach((result, call) -> {
            String name = call.function().name();
            boolean extreme = name.equals("min") || name.equals("max");
            Attribute own = builder.like(result);
            Attribute total = builder.like(result);
            Attribute earlier = builder.attribute(
                    result.name(), !extreme && result.type().equals("BIGINT") ? "HUGEINT" : result.type());
            within.put(own, call);
            totals.put(total, COUNTING_ROWS.contains(name) ? FunctionCall.of("count_star") : call.function());
            before.put(
                    earlier,
                    new WindowCall(
                            FunctionCall.of(extreme ? name : "sum", total),
                            WindowCall.frame("ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING")));
            Expression first = Operation.cast(earlier, result.type());
            results.put(
                    result,
                    extreme
                            ? Operation.call(name.equals("min") ? "least" : "greatest", own, first)
                            : Operation.of("coalesce", "coalesce(? + ?, ?, ?)", own, first, own, first));
        });
        Attribute sameRange = builder.like(range);
        PlanNode offsets = new WindowNode(
                new Origin(node.origin().step(), 1),
                AggregateNode.of(open(), ranged, List.of(range), totals),
                List.of(),
                List.of(Ordering.ascending(range)),
                before);
        Map<Attribute, Attribute> kept = OrderedMaps.of(before.keySet(), same -> same);
        kept.put(range, sameRange);
        return new ProjectNode(
                open(),
                new JoinNode(
                        open(),
                        JoinKind.LEFT,
                        ranged.withInput(new WindowNode(node.origin(), stored, List.of(), node.orderBy(), within)),
                        offsets.renamed(builder.fresh(kept)),
                        List.of(Operation.notDistinct(range, sameRange))),
                results);
    }

    /** The same operators with attributes of their own, but for those that are {@code kept}. */
    private PlanNode overCopy(PlanNode tree, Set<Attribute> kept) {
        return tree.renamed(planning.builder().fresh(OrderedMaps.of(kept, same -> same)));
    }

    /** For operators whose partitions the user's count is not about. */
    private Origin open() {
        return Origin.of(node.origin().step());
    }
}
