package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.PlanNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lets all tasks share the DISTINCT calls of an aggregate with few groups. A first level groups by each call's arguments
 * too, in a grouping set of their own, and the second applies the calls to what is left.
 */
final class DistinctAggregates {
    private DistinctAggregates() {}

    static Optional<PlanNode> split(AggregateNode node, PlanBuilder builder) {
        Map<Attribute, FunctionCall> others = new LinkedHashMap<>();
        Map<Set<Attribute>, Map<Attribute, FunctionCall>> bySet = new LinkedHashMap<>();
        node.aggregates().forEach((result, call) -> {
            if (call.mode() == FunctionCall.Mode.DISTINCT) {
                Set<Attribute> set = new LinkedHashSet<>(node.keys());
                set.addAll(Expression.references(call.expressions()));
                bySet.computeIfAbsent(set, unused -> new LinkedHashMap<>()).put(result, call);
            } else {
                others.put(result, call);
            }
        });
        if (bySet.isEmpty()
                || node.groupingSets().size() > 1
                || !node.aggregates().values().stream().allMatch(DistinctAggregates::seesOnlyValues)) {
            return Optional.empty();
        }
        Map<Attribute, FunctionCall> first = new LinkedHashMap<>();
        others.forEach((result, call) -> {
            Attribute whole = builder.like(result);
            first.put(whole, call);
            bySet.computeIfAbsent(new LinkedHashSet<>(node.keys()), unused -> new LinkedHashMap<>())
                    .put(result, FunctionCall.of("any_value", whole));
        });
        List<List<Attribute>> sets = bySet.keySet().stream().map(List::copyOf).toList();
        List<Attribute> keys = sets.stream().flatMap(List::stream).distinct().toList();
        Attribute set = builder.attribute("set", "BIGINT");
        Map<Attribute, FunctionCall> second = new LinkedHashMap<>();
        if (sets.size() > 1) {
            first.put(set, PartialAggregates.grouping(keys));
        }
        bySet.forEach((members, calls) -> calls.forEach((result, call) -> {
            FunctionCall plain = call.with(FunctionCall.Mode.ALL, call.arguments());
            second.put(result, sets.size() == 1 ? plain : plain.where(isSet(set, keys, members)));
        }));
        AggregateNode values = new AggregateNode(node.origin(), node.input(), sets, first, AggregateNode.Phase.SINGLE);
        return PartialAggregates.split(values, builder)
                .map(unused -> AggregateNode.of(node.origin(), values, node.keys(), second));
    }

    /** A DISTINCT call must have attributes for arguments and nothing else, or its set would hold a value twice. */
    private static boolean seesOnlyValues(FunctionCall call) {
        return call.mode() != FunctionCall.Mode.DISTINCT
                || (!Expression.references(call.arguments()).isEmpty()
                        && call.arguments().containsAll(Expression.references(call.expressions()))
                        && call.arguments().stream()
                                .allMatch(each -> each instanceof Attribute || each.is(Operation.CONSTANT)));
    }

    /** GROUPING has a bit for each key that is not in the row's set, the first key's highest. */
    private static Expression isSet(Attribute set, List<Attribute> keys, Set<Attribute> members) {
        long bits = 0;
        for (Attribute key : keys) {
            bits = 2 * bits + (members.contains(key) ? 0 : 1);
        }
        return Operation.of(Operation.EQUAL, "(? = ?)", set, Operation.constant(Long.toString(bits)));
    }
}
