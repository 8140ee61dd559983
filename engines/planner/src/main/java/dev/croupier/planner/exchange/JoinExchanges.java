package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Brings the rows of one join together while moving as few as it can. Its sides are numbered 0 and 1. */
final class JoinExchanges {
    /** Every task reads each segment, however small. */
    private static final int MOST_BROADCAST_SEGMENTS = 256;

    private final Planning planning;
    private final Sizing sizing;
    private final JoinTree tree;
    private final JoinNode join;
    private final Set<Attribute> required;
    private final Set<Attribute> preferred;
    private final int small;

    JoinExchanges(Planning planning, JoinTree tree, JoinNode join, Set<Attribute> needed, Set<Attribute> preferred) {
        this.planning = planning;
        this.sizing = planning.sizing();
        this.tree = tree;
        this.join = join;
        this.required = join.required(needed);
        this.preferred = preferred;
        this.small = bytes(1) <= bytes(0) ? 1 : 0;
    }

    Planned plan() {
        for (int side : join.isOpen() ? List.of(small, 1 - small) : List.<Integer>of()) {
            PlanNode own = join.inputs().get(side);
            if (join.kind().mayRepeat(side)
                    && (side == small || !join.kind().mayRepeat(small))
                    && Broadcasts.isCheap(planning, own, Optional.empty())) {
                Planned other = side(1 - side);
                if (other.waits()) {
                    return Planned.waiting(over(side, own, other.node()));
                } else if (sizing.broadcasts(bytes(side), other.ready())
                        && Broadcasts.isCheap(planning, own, other.ready())) {
                    return withWhole(
                            side,
                            own,
                            other,
                            "reads all of " + planning.nameOf(own) + " in each task, since it is small");
                }
            }
        }
        List<Planned> sides = List.of(side(0), side(1));
        return sides.stream().anyMatch(Planned::waits) ? waiting(sides) : bring(sides);
    }

    private Planned bring(List<Planned> sides) {
        HashJoins hashing = new HashJoins(planning, join, sides, required, preferred, small);
        Optional<Planned> inPlace = hashing.inPlace();
        if (inPlace.isPresent()) {
            return inPlace.get();
        }
        for (int side : join.isOpen() ? List.of(small, 1 - small) : List.<Integer>of()) {
            Planned other = sides.get(1 - side);
            if ((join.kind().mayRepeat(side) || other.partitions() == 1)
                    && sizing.broadcasts(bytes(side), other.ready())) {
                return broadcast(side, sides, "it fits in each task");
            }
        }
        if (hashing.hasKeys()) {
            return hashing.shuffle();
        }
        int side = join.kind().mayRepeat(small) ? small : 1;
        if (!join.kind().mayRepeat(side)) {
            return Planned.waiting(join.shuffledAs(sides.stream()
                    .map(each -> planning.gather(join.origin(), each, required).node())
                    .toList()));
        }
        Integer asked = join.origin().partitions();
        Planned other = sides.get(1 - side);
        if (asked != null && asked != other.partitions()) {
            Planned spread = planning.shuffle(join.origin(), other, required, new Partitioning.Even(asked));
            return Planned.waiting(over(side, sides.get(side).node(), spread.node()));
        }
        return broadcast(side, sides, "the join has no key to shuffle by");
    }

    /** The side runs first, and its real size may yet decide otherwise. Very many segments are first made into few. */
    private Planned broadcast(int side, List<Planned> sides, String reason) {
        Planned own = sides.get(side);
        Planned other = sides.get(1 - side);
        Optional<QueryStage> stage = planning.stageOf(own.node());
        boolean scattered = other.partitions() > 1
                && planning.pieces(own.node()) > Math.max(MOST_BROADCAST_SEGMENTS, own.partitions());
        if (stage.isEmpty() || scattered) {
            Planned stored = planning.shuffle(join.origin(), own, required, new Partitioning.Stored());
            return Planned.waiting(over(side, stored.node(), other.node()));
        }
        String rows = stage.get()
                .rows()
                .map(count -> " (" + Sizing.count(count) + ")")
                .orElse("");
        return withWhole(
                side, own.node(), other, "broadcasts " + planning.nameOf(own.node()) + rows + ", since " + reason);
    }

    private Planned withWhole(int side, PlanNode own, Planned other, String choice) {
        Fragment joined = other.fragment().joining(join, side, planning.whole(own, bytes(side)));
        return new Planned(
                over(side, own, other.node()),
                joined.placed(HashJoins.through(join, joined.distribution())).noting(choice));
    }

    /** A side's rows may as well be partitioned by the join's keys, unless the other side is small enough to come to them. */
    private Planned side(int side) {
        boolean stays = side != small && sizing.broadcasts(bytes(small), Optional.empty());
        return tree.distribute(
                join.inputs().get(side), required, stays ? preferred : Expression.references(join.conjuncts()));
    }

    private long bytes(int side) {
        return planning.estimator().bytes(join.inputs().get(side), required);
    }

    private Planned waiting(List<Planned> sides) {
        return Planned.waiting(join.withInputs(sides.stream().map(Planned::node).toList()));
    }

    private PlanNode over(int side, PlanNode own, PlanNode other) {
        return join.withInputs(side == 0 ? List.of(own, other) : List.of(other, own));
    }
}
