package dev.croupier.sql.verbs;

import dev.croupier.sql.plan.Choice;
import dev.croupier.sql.plan.Distribution;
import dev.croupier.sql.plan.Exchange;
import dev.croupier.sql.plan.JoinPartitions;
import dev.croupier.sql.plan.Layout;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.plan.Size;
import dev.croupier.sql.plan.Sizing;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of a join together while moving as few as it can. The side that is likely to be small runs first, and
 * its real size decides whether the other is shuffled at all. Sides are numbered 0 for the left and 1 for the right.
 */
final class JoinStrategy {
    /** A side must be this many times smaller than the other for its keys to be worth filtering by. */
    private static final int SELECTIVE = 8;

    /** Estimates that differ by less than this factor do not tell which side is the smaller. */
    private static final int ALIKE = 3;

    /** A way to partition both sides: by some of the keys, into these buckets. */
    private record HashPartitioning(List<JoinKey> keys, Layout layout) {}

    private final Join join;
    private final Planner planner;
    private final Sizing sizing;
    private final StepLabel step;
    private final Set<String> needed;

    /** Each side as it stands. One is replaced when a stage has stored or thinned it. */
    private final List<Relation> sides;

    JoinStrategy(Join join, Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        this.join = join;
        this.planner = planner;
        this.sizing = planner.sizing();
        this.step = step;
        this.needed = needed;
        this.sides = new ArrayList<>(inputs);
    }

    /** Joins each partition of the larger side with all of the smaller. */
    Relation cross(@Nullable Integer partitions) {
        int small = smaller();
        int large = 1 - small;
        if (partitions != null && partitions != sides.get(large).partitions()) {
            sides.set(
                    large,
                    exchange(large, new OutputPartitioning.RoundRobin(partitions))
                            .read());
        }
        return sizing.inlines(sides.get(small), sides.get(large)) ? inline(small) : broadcast(small, store(small));
    }

    /** Joins in exactly as many partitions as the user asked for. */
    Relation in(int partitions) {
        HashPartitioning partitioning = Stream.of(1 - smaller(), smaller())
                .flatMap(side -> present(side).stream())
                .filter(present -> present.layout().partitions() == partitions)
                .findFirst()
                .orElse(new HashPartitioning(join.keys(), Layout.of(partitions)));
        return zip(shuffled(0, partitioning), shuffled(1, partitioning), partitioning);
    }

    Relation adaptively() {
        return Stream.of(smaller(), 1 - smaller())
                .filter(this::inlines)
                .findFirst()
                .map(this::inline)
                .orElseGet(() -> startingWith(first()));
    }

    private Relation startingWith(int first) {
        int second = 1 - first;
        HashPartitioning partitioning = partitioning();
        if (isInPlace(first, partitioning) && isInPlace(second, partitioning)) {
            return zip(sides.get(0), sides.get(1), partitioning);
        }
        if (broadcasts(first, sides.get(first).bytes())) {
            Exchange stored = planner.measure(store(first));
            if (broadcasts(first, stored.size().bytes())) {
                return broadcast(first, stored);
            }
            sides.set(first, stored.spread(sizing.partitions(stored.size().bytes())));
            partitioning = partitioning();
        }
        if (isInPlace(first, partitioning) || isInPlace(second, partitioning)) {
            return moveOne(isInPlace(first, partitioning) ? second : first, partitioning);
        }
        return moveBoth(first, partitioning);
    }

    /** The other side stays where it is, unless tasks have to share a hot bucket of this one. */
    private Relation moveOne(int side, HashPartitioning partitioning) {
        Exchange moved = planner.measure(exchange(side, partitioning));
        if (join.mayRepeat(1 - side) && JoinPartitions.isSkewed(moved, sizing)) {
            return pair(bothOf(side, moved, planner.measure(exchange(1 - side, partitioning))), partitioning);
        }
        List<Relation> both = bothOf(side, moved.read(partitioning.layout()), sides.get(1 - side));
        return zip(both.get(0), both.get(1), partitioning);
    }

    private Relation moveBoth(int first, HashPartitioning partitioning) {
        int second = 1 - first;
        Exchange early = exchange(first, partitioning);
        if (!early.size().isKnown() || filtersBy(first, early)) {
            planner.measure(early);
            if (broadcasts(first, early.size().bytes())) {
                return broadcast(first, early);
            }
            if (filtersBy(first, early)) {
                sides.set(second, thinned(second, planner.broadcast(early)));
            }
        }
        List<Exchange> both = bothOf(first, early, exchange(second, partitioning));
        planner.measure(both);

        long bytes = Size.total(both.stream().map(Exchange::size).toList()).bytes();
        if (!sizing.repartitions(bytes, partitioning.layout().buckets())) {
            return pair(both, partitioning);
        }
        HashPartitioning finer = new HashPartitioning(join.keys(), Layout.of(sizing.partitions(bytes)));
        for (int side = 0; side < 2; side++) {
            sides.set(side, both.get(side).spread(finer.layout().buckets()));
        }
        List<Exchange> again = List.of(exchange(0, finer), exchange(1, finer));
        planner.measure(again);
        return pair(again, finer).noting(Planner.repartitioned(finer.layout().buckets()));
    }

    /** The side whose size is the most worth knowing. */
    private int first() {
        int small = smaller();
        Relation smaller = sides.get(small);
        Relation larger = sides.get(1 - small);
        boolean nothingToLearn =
                smaller.size().isKnown() && !larger.size().isKnown() && !sizing.suitsBroadcast(smaller.bytes(), larger);
        boolean bestLeft = present(small).isPresent() && areAlike();
        return nothingToLearn || bestLeft ? 1 - small : small;
    }

    private boolean areAlike() {
        return sides.get(1 - smaller()).bytes() / ALIKE <= sides.get(smaller()).bytes();
    }

    private int smaller() {
        return sides.get(1).bytes() <= sides.get(0).bytes() ? 1 : 0;
    }

    /** Not if the other side is much smaller, and could be broadcast itself. */
    private boolean inlines(int side) {
        Relation own = sides.get(side);
        Relation other = sides.get(1 - side);
        return (side == smaller() || areAlike() || !join.mayRepeat(1 - side))
                && broadcasts(side, own.bytes())
                && sizing.inlines(own, other);
    }

    private boolean broadcasts(int side, long bytes) {
        return join.mayRepeat(side)
                && sizing.policy().makes(Choice.BROADCAST, sizing.suitsBroadcast(bytes, sides.get(1 - side)));
    }

    /** Rows that match nothing may be dropped from just those sides that may be repeated. */
    private boolean filtersBy(int side, Exchange rows) {
        long bytes = rows.size().bytes();
        Relation other = sides.get(1 - side);
        boolean pays = bytes <= other.bytes() / SELECTIVE && sizing.suitsBroadcast(bytes, other);
        return join.mayRepeat(1 - side) && sizing.policy().makes(Choice.FILTER_BY_KEYS, pays);
    }

    private Relation thinned(int side, Relation other) {
        Relation rows = sides.get(side);
        return rows.zip(step, other, rows.schema(), (each, all) -> join.withKeysOf(side, each, all))
                .noting("drops the rows of " + join.nameOf(side) + " whose keys are not in " + join.nameOf(1 - side));
    }

    private Relation inline(int side) {
        return withWhole(side, sides.get(side).whole()).noting("reads all of " + join.nameOf(side) + " in each task");
    }

    private Relation broadcast(int side, Exchange rows) {
        return withWhole(side, planner.broadcast(rows)).noting("broadcasts " + join.nameOf(side) + rows.describe());
    }

    private Relation withWhole(int side, Relation all) {
        Relation large = sides.get(1 - side);
        return large.zip(
                        step,
                        all,
                        join.schema(),
                        (each, whole) -> side == 1 ? join.query(each, whole) : join.query(whole, each))
                .placed(large.placement().through(column -> join.copiesOf(1 - side, column)));
    }

    private Relation pair(List<Exchange> both, HashPartitioning partitioning) {
        JoinPartitions partitions = new JoinPartitions(both, join::mayRepeat, sizing);
        return partitions
                .read(0)
                .zip(step, partitions.read(1), join.schema(), join::query)
                .placed(partitions
                        .layout()
                        .map(layout -> join.placement(partitioning.keys(), layout))
                        .orElse(Distribution.UNKNOWN))
                .noting(partitions.choices());
    }

    private Relation zip(Relation left, Relation right, HashPartitioning partitioning) {
        return left.zip(step, right, join.schema(), join::query)
                .placed(join.placement(partitioning.keys(), partitioning.layout()));
    }

    /** A side stays where it is, unless that means far fewer tasks than the two sides together call for. */
    private HashPartitioning partitioning() {
        int count = sizing.partitions(
                Size.total(sides.stream().map(Relation::size).toList()).bytes());
        return Stream.of(1 - smaller(), smaller())
                .flatMap(side -> present(side).stream())
                .filter(present -> present.layout().partitions() * 2 >= count)
                .findFirst()
                .orElse(new HashPartitioning(join.keys(), Layout.of(count)));
    }

    /** How a side is spread over several partitions already, if that is by keys of this join. */
    private Optional<HashPartitioning> present(int side) {
        Distribution placement = sides.get(side).placement();
        return placement.layout().partitions() == 1
                ? Optional.empty()
                : join.keysOf(placement, side).map(keys -> new HashPartitioning(keys, placement.layout()));
    }

    private boolean isInPlace(int side, HashPartitioning partitioning) {
        return partitioning.layout().partitions() == 1
                ? sides.get(side).partitions() == 1
                : present(side).equals(Optional.of(partitioning));
    }

    private Relation shuffled(int side, HashPartitioning partitioning) {
        return isInPlace(side, partitioning)
                ? sides.get(side)
                : exchange(side, partitioning).read(partitioning.layout());
    }

    private Exchange store(int side) {
        return exchange(side, new OutputPartitioning.Whole(1));
    }

    private Exchange exchange(int side, HashPartitioning partitioning) {
        int buckets = partitioning.layout().buckets();
        return buckets == 1 ? store(side) : exchange(side, join.partitioner(side, partitioning.keys(), buckets));
    }

    private Exchange exchange(int side, OutputPartitioning partitioner) {
        return planner.exchange(step, sides.get(side), join.needs(side, needed), partitioner);
    }

    /** The left and the right. */
    private static <T> List<T> bothOf(int side, T own, T other) {
        return side == 0 ? List.of(own, other) : List.of(other, own);
    }
}
