package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Has each map aggregate its own rows first if the pieces can be put together. Otherwise the rows are shuffled. */
record AggregateExchanges(AddExchanges round, Planning planning) {
    /** What a state that holds its rows takes at the least. Each row may be a group of its own. */
    private static final int STATE_BYTES = 256;

    Planned plan(AggregateNode node, Set<Attribute> needed, Set<Attribute> preferred) {
        Set<Attribute> required = Expression.references(node.expressions());
        Planned input = round.plan(node.input(), required, Set.copyOf(node.commonKeys()));
        if (input.waits()) {
            return input.then(node);
        }
        KeyGrouping grouping = new KeyGrouping(
                planning,
                node.origin(),
                node.commonKeys(),
                required,
                preferred,
                node.aggregates().values().stream().anyMatch(Functions::holdsItsRows) ? STATE_BYTES : 0);
        if (grouping.holds(input)) {
            return grouping.refined(input).then(node).noting(remarks(node, input, grouping));
        }
        AggregateNode over = (AggregateNode) node.withInput(input.node());
        if (planning.estimator().of(over).rows() < 2 * input.partitions()) {
            Optional<PlanNode> twoLevels = DistinctAggregates.split(over, planning.builder());
            if (twoLevels.isPresent()) {
                return round.plan(twoLevels.get(), needed, preferred);
            }
        }
        Optional<PartialAggregates.Halves> halves = PartialAggregates.split(over, planning.builder());
        Optional<Boolean> skips = halves.isEmpty()
                ? Optional.of(true)
                : KeySampler.skipsCombining(
                        planning, node.origin(), input, node.groupingSets().size() > 1 ? List.of() : node.keys());
        if (skips.isEmpty()) {
            return Planned.waiting(over);
        } else if (skips.get()) {
            return grouping.shuffle(input.noting(node.origin(), halves.isEmpty() ? List.of() : KeySampler.SKIPPED))
                    .then(node);
        }
        AggregateNode merge = halves.orElseThrow().merge();
        Planned partial = input.then(halves.get().partial()).then(halves.get().carry());
        KeyGrouping byAllKeys = new KeyGrouping(
                planning, node.origin(), merge.keys(), Expression.references(merge.expressions()), preferred);
        return byAllKeys.shuffle(partial).then(merge).then(halves.get().finish());
    }

    private List<String> remarks(AggregateNode node, Planned input, KeyGrouping grouping) {
        boolean gathered =
                planning.writtenAs(input.node(), Partitioning.Gathered.class).isPresent();
        return gathered && grouping.keys().isEmpty() && node.phase() == AggregateNode.Phase.SINGLE
                ? AddExchanges.oneTask(
                        "it has no key to shuffle by, and maps cannot compute all its functions in parts")
                : List.of();
    }
}
