package dev.croupier.planner.exchange;

import static java.util.stream.Collectors.toSet;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.Predicates;
import dev.croupier.planner.algebra.SqlTypes;
import dev.croupier.planner.algebra.StageNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Partitions both sides of a join alike, by some of its keys. A side that is so already stays where it is. */
final class HashJoins {
    /** A side must be this many times smaller than the other for its keys to be worth filtering by. */
    private static final int SELECTIVE = 8;

    /** Estimates that differ by less than this factor do not tell which side is the smaller. */
    private static final int ALIKE = 3;

    /** A way to partition both sides: by these keys, into these buckets. */
    private record Placement(List<JoinNode.Equality> keys, Layout layout) {}

    private final Planning planning;
    private final Sizing sizing;
    private final JoinNode join;
    private final List<Planned> sides;
    private final Set<Attribute> required;
    private final Set<Attribute> preferred;
    private final int small;
    private final List<JoinNode.Equality> keys;

    /** Whether it is an IN whose answer may be NULL, so that each task must know of the right side's NULLs. */
    private final boolean replicating;

    HashJoins(
            Planning planning,
            JoinNode join,
            List<Planned> sides,
            Set<Attribute> required,
            Set<Attribute> preferred,
            int small) {
        this.planning = planning;
        this.sizing = planning.sizing();
        this.join = (JoinNode) join.withInputs(sides.stream().map(Planned::node).toList());
        this.sides = sides;
        this.required = required;
        this.preferred = preferred;
        this.small = small;
        List<JoinNode.Equality> all =
                join.equalities().stream().filter(HashJoins::hashesAlike).toList();
        boolean marks = join.kind() == JoinKind.MARK;
        replicating = marks
                && join.conjuncts().size() == 1
                && all.size() == 1
                && !join.isNullSafe()
                && Predicates.widened(all.get(0).right())
                        .filter(key -> !SqlTypes.isNested(key.type()))
                        .isPresent();
        keys = marks && !replicating
                ? all.stream()
                        .filter(key -> key.conjunct().is(Operation.NOT_DISTINCT))
                        .toList()
                : all;
    }

    /** After an inner join, its keys are the same on both sides. */
    static Distribution through(JoinNode join, Distribution distribution) {
        Distribution result = distribution;
        for (JoinNode.Equality key : join.kind() == JoinKind.INNER ? join.equalities() : List.<JoinNode.Equality>of()) {
            result = hashesAlike(key) ? result.equating(key.left(), key.right()) : result;
        }
        return result;
    }

    private static boolean hashesAlike(JoinNode.Equality key) {
        return SqlTypes.isHashable(key.conjunct())
                && !(key.left() instanceof Attribute left
                        && key.right() instanceof Attribute right
                        && !left.type().equals(right.type()));
    }

    boolean hasKeys() {
        return !keys.isEmpty();
    }

    /** The join of the sides where they are, or the next move, if they need no shuffle or have had theirs. */
    Optional<Planned> inPlace() {
        Optional<Placement> shared = shared().filter(placement -> join.shuffled() || suits(placement));
        if (shared.isPresent()) {
            return Optional.of(isFlexible(0) && isFlexible(1) ? pair(shared.get()) : zip(shared.get()));
        }
        boolean single = sides.stream().allMatch(side -> side.partitions() == 1);
        boolean mustBe = keys.isEmpty() && !join.kind().mayRepeat(1);
        if (!single || !((join.shuffled() && !hasOutgrownOneTask()) || mustBe || count() == 1)) {
            return Optional.empty();
        }
        return Optional.of(new Planned(
                        join,
                        Fragment.zip(join, sides.stream().map(Planned::fragment).toList(), Distribution.UNKNOWN))
                .noting(
                        mustBe
                                ? AddExchanges.oneTask("both sides of its join are preserved, and it has no equality")
                                : List.of()));
    }

    Planned shuffle() {
        Placement placement = Stream.of(1 - small, small)
                .sorted(Comparator.comparing(this::isFlexible))
                .flatMap(side -> present(side).stream())
                .filter(present -> suits(present) && (present.layout().buckets() > 1 || count() == 1))
                .findFirst()
                .orElseGet(this::fresh);
        boolean muchSmaller = bytes(small) < bytes(1 - small) / ALIKE;
        if (join.isOpen()
                && !replicating
                && muchSmaller
                && !(sides.get(small).node() instanceof StageNode)
                && !conforms(small, placement)) {
            // Its real size may spare the other side its shuffle, or most of it.
            List<PlanNode> nodes = new ArrayList<>(join.inputs());
            nodes.set(small, move(small, sides.get(small), placement).node());
            return Planned.waiting(join.withInputs(nodes));
        }
        List<PlanNode> nodes = new ArrayList<>(join.inputs());
        for (int side = 0; side < 2; side++) {
            if (!conforms(side, placement)) {
                nodes.set(side, move(side, thinned(side), placement).node());
            }
        }
        return Planned.waiting(join.shuffledAs(nodes));
    }

    /** How both sides are partitioned, if alike. Two keys may have a side in common, so they are matched in pairs. */
    private Optional<Placement> shared() {
        Distribution left = sides.get(0).fragment().distribution();
        Distribution right = sides.get(1).fragment().distribution();
        int width = left.keys().size();
        if (right.keys().size() != width
                || left.layout().buckets() != right.layout().buckets()
                || present(0).isEmpty()
                || present(1).isEmpty()) {
            return Optional.empty();
        }
        List<JoinNode.Equality> found = IntStream.range(0, width)
                .boxed()
                .flatMap(i -> keys.stream()
                        .filter(key -> left.keys().get(i).contains(key.left())
                                && right.keys().get(i).contains(key.right()))
                        .limit(1))
                .toList();
        return present(isFlexible(0) ? 1 : 0)
                .map(rigid -> new Placement(found, rigid.layout()))
                .filter(placement -> found.size() == width && conforms(0, placement) && conforms(1, placement));
    }

    /** Whether a side that was brought to the other's one task has turned out to be far too much for it. */
    private boolean hasOutgrownOneTask() {
        return count() > 2
                && sides.stream()
                        .anyMatch(side -> planning.writtenAs(side.node(), Partitioning.Hashed.class)
                                .filter(hashed ->
                                        sizing.repartitions(side.fragment().inputBytes(), hashed))
                                .isPresent());
    }

    private int count() {
        return planning.partitions(join.origin(), sides, required);
    }

    /** Not if that means far fewer tasks than the two sides together call for. */
    private boolean suits(Placement placement) {
        int partitions = placement.layout().partitions();
        return sizing.asked(join.origin()).map(asked -> asked == partitions).orElseGet(() -> partitions * 2 >= count());
    }

    private Placement fresh() {
        int large = 1 - small;
        List<Expression> chosen = KeyGrouping.choose(
                planning,
                sides.get(large).node(),
                keys.stream().map(key -> key.side(large)).toList(),
                preferred,
                count());
        return new Placement(
                keys.stream().filter(key -> chosen.contains(key.side(large))).toList(), Layout.of(count()));
    }

    /** Whether a side is just a shuffle, whose buckets can still be read in any runs. */
    private boolean isFlexible(int side) {
        return planning.writtenAs(sides.get(side).node(), Partitioning.Hashed.class)
                .isPresent();
    }

    /** How a side is spread over several buckets already, if that is by keys of this join. */
    private Optional<Placement> present(int side) {
        Distribution distribution = sides.get(side).fragment().distribution();
        boolean replicated = planning.writtenAs(sides.get(side).node(), Partitioning.Hashed.class)
                .filter(Partitioning.Hashed::replicating)
                .isPresent();
        List<JoinNode.Equality> found = new ArrayList<>();
        for (Set<Expression> equal : distribution.keys()) {
            keys.stream()
                    .filter(key -> equal.contains(key.side(side)))
                    .findFirst()
                    .ifPresent(found::add);
        }
        if (found.isEmpty() || found.size() < distribution.keys().size() || replicated != (replicating && side == 1)) {
            return Optional.empty();
        }
        return Optional.of(new Placement(
                found, isFlexible(side) ? Layout.of(distribution.layout().buckets()) : distribution.layout()));
    }

    private boolean conforms(int side, Placement placement) {
        if (placement.layout().buckets() == 1) {
            return sides.get(side).partitions() == 1;
        }
        List<Set<Expression>> placed = sides.get(side).fragment().distribution().keys();
        return placed.size() == placement.keys().size()
                && IntStream.range(0, placed.size())
                        .allMatch(i ->
                                placed.get(i).contains(placement.keys().get(i).side(side)))
                && present(side)
                        .map(Placement::layout)
                        .filter(own -> isFlexible(side)
                                ? own.buckets() == placement.layout().buckets()
                                : own.equals(placement.layout()))
                        .isPresent();
    }

    private Planned move(int side, Planned rows, Placement placement) {
        int buckets = placement.layout().buckets();
        Partitioning partitioning = new Partitioning.Hashed(
                placement.keys().stream().map(key -> key.side(side)).toList(),
                buckets,
                sizing.asked(join.origin()).isPresent(),
                false,
                replicating && side == 1,
                0);
        return planning.shuffle(join.origin(), rows, required, partitioning);
    }

    /** Without the rows whose keys are not in a much smaller other side, if those cannot count. */
    private Planned thinned(int side) {
        Planned rows = sides.get(side);
        PlanNode other = sides.get(1 - side).node();
        boolean pays =
                bytes(1 - side) <= bytes(side) / SELECTIVE && sizing.fitsInEachTask(bytes(1 - side), rows.ready());
        if (!join.isOpen()
                || replicating
                || !(other instanceof StageNode)
                || !join.kind().mayRepeat(side)
                || !sizing.policy().makes(Choice.FILTER_BY_KEYS, pays)) {
            return rows;
        }
        List<Expression> conjuncts =
                keys.stream().map(JoinNode.Equality::conjunct).toList();
        JoinNode semi = new JoinNode(join.origin(), JoinKind.SEMI, rows.node(), other, conjuncts);
        return new Planned(
                semi,
                rows.fragment()
                        .joining(semi, 1, planning.whole(other, bytes(1 - side)))
                        .noting("drops the rows of " + planning.nameOf(rows.node()) + " whose keys are not in "
                                + planning.nameOf(other)));
    }

    /** One side stays in its partitions, unless tasks have to share a hot bucket of the other. */
    private Planned zip(Placement placement) {
        List<Fragment> fragments = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            if (!isFlexible(side)) {
                fragments.add(sides.get(side).fragment());
                continue;
            }
            StageNode use = (StageNode) sides.get(side).node();
            QueryStage stage = planning.stages().of(use);
            if (isAdaptive() && join.kind().mayRepeat(1 - side) && JoinPartitions.isSkewed(stage, sizing)) {
                List<PlanNode> nodes = new ArrayList<>(join.inputs());
                nodes.set(
                        1 - side, move(1 - side, sides.get(1 - side), placement).node());
                return Planned.waiting(join.shuffledAs(nodes));
            }
            fragments.add(stage.read(use, placement.layout()));
        }
        return new Planned(
                join,
                Fragment.zip(join, fragments, result(placement.keys(), placement.layout()))
                        .noting(reason()));
    }

    /** Both sides are shuffles. */
    private Planned pair(Placement placement) {
        List<StageNode> uses = join.inputs().stream().map(StageNode.class::cast).toList();
        List<QueryStage> stages = uses.stream().map(planning.stages()::of).toList();
        if (!isAdaptive()) {
            return zip(placement);
        }
        long bytes = (long) stages.stream().mapToDouble(QueryStage::bytes).sum();
        if (stages.stream().allMatch(stage -> sizing.repartitions(bytes, (Partitioning.Hashed) stage.partitioning()))) {
            return Planned.waiting(join.shuffledAs(uses.stream()
                    .map(use -> KeyGrouping.refine(planning, join.origin(), use, sizing.partitions(bytes))
                            .node())
                    .toList()));
        }
        JoinPartitions partitions = new JoinPartitions(stages, join.kind()::mayRepeat, sizing);
        List<Fragment> fragments = IntStream.range(0, 2)
                .mapToObj(side -> stages.get(side).read(uses.get(side), partitions.specs(side)))
                .toList();
        Distribution distribution = partitions
                .layout()
                .map(layout -> result(placement.keys(), layout))
                .orElse(Distribution.UNKNOWN);
        return new Planned(
                join,
                Fragment.zip(join, fragments, distribution)
                        .noting(reason())
                        .noting(stages.get(0).refinement())
                        .noting(partitions.choices()));
    }

    private boolean isAdaptive() {
        return sizing.asked(join.origin()).isEmpty();
    }

    /** A padded side's keys say nothing of where the result's rows are: its NULLs are wherever the other's rows were. */
    private Distribution result(List<JoinNode.Equality> by, Layout layout) {
        List<Set<Expression>> placed = by.stream()
                .map(key -> IntStream.range(0, join.visibleInputs().size())
                        .filter(side -> !join.kind().pads(side))
                        .mapToObj(key::side)
                        .collect(toSet()))
                .toList();
        return new Distribution(placed, layout, !isAdaptive());
    }

    private String reason() {
        String names = planning.nameOf(join.left()) + " and " + planning.nameOf(join.right());
        if (!join.shuffled() && !isFlexible(0) && !isFlexible(1)) {
            return "joins " + names + " in place, since both are partitioned by its keys";
        }
        int repeatable = join.kind().mayRepeat(small) ? small : 1;
        String why;
        if (join.origin().partitions() != null) {
            why = "it has a count of partitions";
        } else if (!join.kind().mayRepeat(repeatable)) {
            why = "both are preserved";
        } else {
            why = (repeatable == small ? "the smaller" : "the smaller is preserved and the other") + ", of about "
                    + Sizing.size(bytes(repeatable)) + ", is too costly to broadcast";
        }
        return "shuffles " + names + ", since " + why;
    }

    private long bytes(int side) {
        return planning.estimator().bytes(sides.get(side).node(), required);
    }
}
