package dev.croupier.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A row for each group of each grouping set. The keys keep their attributes, and are NULL where a set lacks them.
 *
 * @param groupingSets just one, with all the keys, for a plain GROUP BY
 */
public record AggregateNode(
        Origin origin,
        PlanNode input,
        List<List<Attribute>> groupingSets,
        Map<Attribute, FunctionCall> aggregates,
        Phase phase)
        implements PlanNode {
    /** Whether it is the whole of an aggregate, or its half before or after a shuffle. */
    public enum Phase {
        SINGLE,
        PARTIAL,
        FINAL
    }

    public static AggregateNode of(
            Origin origin, PlanNode input, List<Attribute> keys, Map<Attribute, FunctionCall> aggregates) {
        return new AggregateNode(origin, input, List.of(keys.stream().distinct().toList()), aggregates, Phase.SINGLE);
    }

    public List<Attribute> keys() {
        Set<Attribute> keys = new LinkedHashSet<>();
        groupingSets.forEach(keys::addAll);
        return List.copyOf(keys);
    }

    /** The keys that are in every grouping set. */
    public List<Attribute> commonKeys() {
        List<Attribute> keys = new ArrayList<>(groupingSets.get(0));
        groupingSets.forEach(keys::retainAll);
        return keys;
    }

    public AggregateNode with(Map<Attribute, FunctionCall> others) {
        return new AggregateNode(origin, input, groupingSets, others, phase);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public List<PlanNode> visibleInputs() {
        return List.of();
    }

    @Override
    public Collection<Attribute> produced() {
        List<Attribute> produced = new ArrayList<>(keys());
        produced.addAll(aggregates.keySet());
        return produced;
    }

    @Override
    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(keys());
        aggregates.values().forEach(call -> all.addAll(call.expressions()));
        return all;
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new AggregateNode(
                origin,
                inputs.get(0),
                names.each(groupingSets, names::attributes),
                names.assignments(aggregates, names::call),
                phase);
    }
}
