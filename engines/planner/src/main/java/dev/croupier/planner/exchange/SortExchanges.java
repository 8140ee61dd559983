package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.SortNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A sort partitions its rows by ranges. Under a limit, each task hands on only its top rows instead. */
record SortExchanges(AddExchanges round, Planning planning) {
    Planned sort(SortNode node, Set<Attribute> needed) {
        Set<Attribute> required = node.required(needed);
        Planned input = round.plan(node.input(), required, Set.of());
        if (input.waits()
                || planning.writtenAs(input.node(), Partitioning.Ranged.class).isPresent()) {
            return input.then(node);
        }
        Optional<Expression> key = RangeSampler.sortKey(node.orderings());
        boolean gathered =
                planning.writtenAs(input.node(), Partitioning.Gathered.class).isPresent();
        int count = key.isEmpty() || gathered ? 1 : planning.partitions(node.origin(), List.of(input), required);
        if (count == 1) {
            return planning.gather(node.origin(), input, required)
                    .then(node)
                    .noting(
                            key.isEmpty() && gathered
                                    ? AddExchanges.oneTask("its first key has a type with no ranges")
                                    : List.of());
        }
        if (!RangeSampler.canSample(input.node())) {
            return planning.shuffle(node.origin(), input, required, new Partitioning.Sampled())
                    .then(node);
        }
        return RangeSampler.ranges(planning, node.origin(), input, key.orElseThrow(), count)
                .map(ranges ->
                        planning.shuffle(node.origin(), input, required, new Partitioning.Ranged(key.get(), ranges)))
                .orElse(Planned.waiting(input.node()))
                .then(node);
    }

    Planned limit(LimitNode node, Set<Attribute> needed) {
        Optional<SortNode> sort =
                Optional.of(node.input()).filter(SortNode.class::isInstance).map(SortNode.class::cast);
        UnaryOperator<Planned> sorted = rows -> sort.map(rows::then).orElse(rows);
        Set<Attribute> required = node.input().required(needed);
        Planned input = sort.isPresent()
                ? round.plan(sort.get().input(), required, Set.of())
                : round.plan(node.input(), needed, Set.of());
        if (!input.waits() && input.partitions() > 1 && (sort.isPresent() || !node.partial())) {
            Planned first = sorted.apply(input).then(new LimitNode(node.origin(), node, node.reach(), 0, true));
            input = planning.gather(node.origin(), first, sort.isPresent() ? required : needed);
        }
        return sorted.apply(input).then(node);
    }
}
