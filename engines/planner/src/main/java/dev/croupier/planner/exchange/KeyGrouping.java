package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.SqlTypes;
import dev.croupier.planner.algebra.StageNode;
import dev.croupier.planner.cost.Estimate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Brings rows with equal keys together, for an operator that reads the {@code required} attributes.
 *
 * @param heldBytesInARow see {@link Partitioning.Hashed}
 */
record KeyGrouping(
        Planning planning,
        Origin origin,
        List<Attribute> keys,
        Set<Attribute> required,
        Set<Attribute> preferred,
        int heldBytesInARow) {
    /** Fewer keys than all serve if they have so many values for each bucket. */
    private static final int VALUES_IN_A_BUCKET = 100;

    KeyGrouping {
        keys = keys.stream().filter(SqlTypes::isHashable).distinct().toList();
    }

    KeyGrouping(
            Planning planning, Origin origin, List<Attribute> keys, Set<Attribute> required, Set<Attribute> preferred) {
        this(planning, origin, keys, required, preferred, 0);
    }

    /** Whether they are together already, in as many partitions as the user asked for. */
    boolean holds(Planned input) {
        if (input.fragment().distribution().keepsTogether(keys)) {
            return planning.sizing().asked(origin).orElse(input.partitions()) == input.partitions();
        }
        // One file that cannot be cut may be far too much for one task.
        return input.partitions() == 1
                && (count(input) == 1
                        || planning.writtenAs(input.node(), Partitioning.Gathered.class)
                                .isPresent());
    }

    int count(Planned input) {
        if (keys.isEmpty()) {
            return 1;
        }
        long held = (long) (planning.estimator().of(input.node()).rows() * heldBytesInARow);
        return planning.sizing()
                .asked(origin)
                .orElseGet(() -> Math.max(
                        planning.partitions(origin, List.of(input), required),
                        planning.sizing().partitions(held)));
    }

    Planned shuffle(Planned input) {
        int count = count(input);
        Partitioning partitioning = keys.isEmpty()
                ? new Partitioning.Gathered()
                : new Partitioning.Hashed(
                        choose(planning, input.node(), keys, preferred, count),
                        count,
                        planning.sizing().asked(origin).isPresent(),
                        false,
                        false,
                        heldBytesInARow);
        return planning.shuffle(origin, input, required, partitioning);
    }

    /** The rows as they are, or in more buckets if they are those of a shuffle that they have outgrown. */
    Planned refined(Planned input) {
        Optional<Partitioning.Hashed> hashed = planning.writtenAs(input.node(), Partitioning.Hashed.class);
        if (hashed.isEmpty()) {
            return input;
        }
        long bytes = Math.max(input.fragment().inputBytes(), (long)
                (planning.estimator().of(input.node()).rows() * heldBytesInARow));
        if (!planning.sizing().repartitions(bytes, hashed.get())) {
            return input;
        }
        return refine(
                planning, origin, (StageNode) input.node(), planning.sizing().partitions(bytes));
    }

    static Planned refine(Planning planning, Origin origin, StageNode hashed, int buckets) {
        QueryStage stage = planning.stages().of(hashed);
        return planning.shuffle(
                origin,
                new Planned(hashed, stage.spread(hashed, buckets)),
                hashed.output(),
                ((Partitioning.Hashed) stage.partitioning()).refinedTo(buckets));
    }

    /** The preferred keys alone, if they spread the rows well: the operator above then needs no shuffle of its own. */
    static List<Expression> choose(
            Planning planning, PlanNode rows, List<? extends Expression> keys, Set<Attribute> preferred, int buckets) {
        Estimate estimate = planning.estimator().of(rows);
        List<Expression> wanted = keys.stream()
                .filter(preferred::contains)
                .map(Expression.class::cast)
                .toList();
        return wanted.stream().anyMatch(key -> estimate.distinct(key) >= (double) VALUES_IN_A_BUCKET * buckets)
                ? wanted
                : List.copyOf(keys);
    }
}
