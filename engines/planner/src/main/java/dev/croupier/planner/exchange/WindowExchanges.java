package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.WindowNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A window needs the rows of each of its partitions together. If only the top ones are kept, maps drop the others. */
record WindowExchanges(AddExchanges round, Planning planning) {
    Planned plan(WindowNode node, Set<Attribute> needed, Set<Attribute> preferred) {
        Set<Attribute> required = node.required(needed);
        Planned input = round.plan(node.input(), required, Set.copyOf(node.partitionBy()));
        if (input.waits()
                || planning.writtenAs(input.node(), Partitioning.Ranged.class).isPresent()) {
            return input.then(node);
        }
        KeyGrouping grouping = new KeyGrouping(planning, node.origin(), node.partitionBy(), required, preferred);
        boolean global = node.partitionBy().isEmpty() && node.top().isEmpty();
        if (global
                && !isOwn(node)
                && GlobalWindows.canSpread(node)
                && planning.writtenAs(input.node(), Partitioning.Gathered.class).isEmpty()) {
            int count = planning.partitions(node.origin(), List.of(input), required);
            if (count > 1) {
                return new GlobalWindows(planning, (WindowNode) node.withInput(input.node()), needed)
                        .plan(input, count);
            }
        }
        if (grouping.holds(input)) {
            return grouping.refined(input)
                    .then(node)
                    .noting(
                            global && !GlobalWindows.canSpread(node) && !isOwn(node)
                                    ? AddExchanges.oneTask(
                                            "its window has no PARTITION BY, and is not a count, a rank or a running total")
                                    : List.of());
        }
        if (node.top().isEmpty()) {
            return grouping.shuffle(input).then(node);
        }
        return KeySampler.skipsCombining(planning, node.origin(), input, node.partitionBy())
                .map(skips -> grouping.shuffle(
                        skips ? input.noting(node.origin(), KeySampler.SKIPPED) : topRows(node, input)))
                .orElse(Planned.waiting(input.node()))
                .then(node);
    }

    /** The planner's own windows, over a row for each range, ask for one partition. */
    private static boolean isOwn(WindowNode node) {
        return Objects.equals(node.origin().partitions(), 1);
    }

    /** A row's rank among a map's rows is no greater than among all. */
    private Planned topRows(WindowNode node, Planned input) {
        Attribute rank = planning.builder().attribute("rank", "BIGINT");
        return input.then(node.with(
                        Map.of(rank, node.functions().values().iterator().next()), node.top()))
                .then(new FilterNode(
                        node.origin(),
                        node,
                        List.of(Operation.atMost(rank, node.top().orElseThrow()))));
    }
}
