package dev.croupier.planner.exchange;

import static java.util.Objects.requireNonNull;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.StageNode;
import dev.croupier.planner.cost.JoinOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Joins that follow one another. None is planned until all their inputs but the cheap ones can run, and the small ones have been counted.
 * They are then put in order by those sizes, and each is distributed.
 */
final class JoinTree {
    private final JoinNode top;
    private final AddExchanges round;
    private final Planning planning;
    private final Set<Attribute> needed;

    /** What the joins and the operators above them read. */
    private final Set<Attribute> required;

    private final List<JoinNode> joins = new ArrayList<>();
    private final List<PlanNode> leaves = new ArrayList<>();
    private final IdentityHashMap<PlanNode, Set<Attribute>> keysOfLeaves = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, Planned> planned = new IdentityHashMap<>();

    JoinTree(JoinNode top, Set<Attribute> needed, AddExchanges round, Planning planning) {
        this.top = top;
        this.round = round;
        this.planning = planning;
        this.needed = needed;
        this.required = new HashSet<>(needed);
        collect(top);
    }

    Planned plan(Set<Attribute> preferred) {
        PlanNode largest = Collections.max(leaves, Comparator.comparingLong(this::bytes));
        Planned probe = leaf(largest);
        for (PlanNode leaf : leaves) {
            if (leaf != largest && !(top.isOpen() && Broadcasts.isCheap(planning, leaf, probe.ready()))) {
                count(leaf(leaf), leaf, probe);
            }
        }
        if (planned.values().stream().anyMatch(Planned::waits)) {
            return Planned.waiting(withPlannedLeaves(top));
        }
        Optional<PlanNode> pruned =
                top.isOpen() ? JoinKeyPruning.apply(planning, top, joins, leaves) : Optional.of(top);
        if (pruned.isEmpty()) {
            return Planned.waiting(top);
        } else if (pruned.get() != top) {
            return round.plan(pruned.get(), needed, preferred);
        }
        return distribute(JoinOrder.reorder(top, planning.estimator()), needed, preferred);
    }

    /** Plans a join of the tree, or one of its leaves, once. */
    Planned distribute(PlanNode node, Set<Attribute> wanted, Set<Attribute> preferred) {
        if (keysOfLeaves.containsKey(node) || planned.containsKey(node)) {
            return leaf(node);
        }
        Planned result = new JoinExchanges(planning, this, (JoinNode) node, wanted, preferred).plan();
        planned.put(node, result);
        return result;
    }

    private void collect(JoinNode join) {
        joins.add(join);
        required.addAll(join.required(Set.of()));
        for (PlanNode input : join.inputs()) {
            if (top.isOpen() && input instanceof JoinNode below && below.isOpen()) {
                collect(below);
            } else {
                leaves.add(input);
                keysOfLeaves.put(input, Expression.references(join.conjuncts()));
            }
        }
    }

    private Planned leaf(PlanNode leaf) {
        Planned result = planned.get(leaf);
        if (result == null) {
            result = round.plan(leaf, required, requireNonNull(keysOfLeaves.get(leaf)));
            planned.put(leaf, result);
        }
        return result;
    }

    /** Stores a leaf that is likely to be broadcast, beside the other stages of this round. One join needs no order. */
    private void count(Planned small, PlanNode leaf, Planned probe) {
        if (top.isOpen()
                && !small.waits()
                && !(leaf instanceof StageNode)
                && (probe.waits() || (leaves.size() > 2 && probe.partitions() > 1))
                && planning.sizing().broadcasts(bytes(leaf), probe.ready())) {
            planned.put(leaf, planning.shuffle(top.origin(), small, required, new Partitioning.Stored()));
        }
    }

    private long bytes(PlanNode leaf) {
        return planning.estimator().bytes(leaf, required);
    }

    private PlanNode withPlannedLeaves(PlanNode node) {
        if (keysOfLeaves.containsKey(node)) {
            return planned.containsKey(node) ? planned.get(node).node() : node;
        }
        return node.mapInputs(this::withPlannedLeaves);
    }
}
