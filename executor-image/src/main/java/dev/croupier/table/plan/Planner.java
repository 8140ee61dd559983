package dev.croupier.table.plan;

import dev.croupier.crd.Limits;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.table.expression.Expression;
import dev.croupier.table.expression.Scope;
import dev.croupier.table.read.Scan;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.task.CollectCode;
import dev.croupier.table.task.Partitioner;
import dev.croupier.table.task.ScanInput;
import dev.croupier.table.task.SegmentFormat;
import dev.croupier.table.task.ShuffleInput;
import dev.croupier.table.task.ShuffleMapCode;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The moves that every verb plans with: scan, shuffle, choose a partition count, run an action. */
public final class Planner {
    /** Below this, one more task costs more than it saves. */
    private static final long SMALLEST_PARTITION_BYTES = 8 << 20;

    private static final long LARGEST_PARTITION_BYTES = 256 << 20;

    private final JobEnvironment environment;
    private final Actions actions;
    private int inputs;

    public Planner(JobEnvironment environment, Actions actions) {
        this.environment = environment;
        this.actions = actions;
    }

    public Relation scan(StepLabel step, Scan scan, Schema schema) {
        Dataset dataset = new TableDataset(step, scan.partitions(), List.of());
        return Relation.of(step, dataset, new ScanInput(inputName(), step.toString(), scan), schema, scan.bytes());
    }

    /** Ends the stage of {@code input}, and starts one that reads its {@code needed} columns. */
    public Relation shuffle(StepLabel step, Relation input, Set<String> needed, Partitioner partitioner) {
        SegmentFormat format = new SegmentFormat(input.schema(), input.schema().only(needed));
        ShuffleDependency dependency = new ShuffleDependency(
                input.dataset(),
                partitioner.buckets(),
                new ShuffleMapCode(input.partOf(step).pipeline(), format, partitioner));
        return Relation.of(
                step,
                new TableDataset(step, partitioner.buckets(), List.of(dependency)),
                new ShuffleInput(inputName(), dependency.handle(), format),
                input.schema(),
                input.bytes());
    }

    /** All rows in one partition, which any number of tasks can read. */
    public Relation broadcast(StepLabel step, Relation input, Set<String> needed) {
        return shuffle(step, input, needed, new Partitioner.Whole(1));
    }

    /** Stores a relation as it is, so that it is computed once however many steps use it. */
    public Relation materialize(StepLabel step, Relation input, Set<String> needed) {
        return shuffle(step, input, needed, new Partitioner.Whole(input.partitions()))
                .placed(input.placement());
    }

    /** Whether rows with equal {@code keys} are together already, in as many partitions as the user asked for. */
    public boolean isGrouped(Relation input, List<Expression> keys, @Nullable Integer partitions) {
        Scope scope = Scope.of(input.schema());
        Set<String> columns = keys.stream()
                .flatMap(key -> scope.column(key).stream())
                .map(Scope.Origin::column)
                .collect(Collectors.toSet());
        if (input.partitions() == 1) {
            // One file that cannot be cut may be far too much for one task.
            return keys.isEmpty() || partitions(partitions, input.bytes()) == 1;
        }
        return input.placement().keepsTogether(columns) && (partitions == null || partitions == input.partitions());
    }

    /** Brings rows with equal {@code keys} together, unless they are. With no keys, that is all rows. */
    public Relation group(
            StepLabel step, Relation input, Set<String> needed, List<Expression> keys, @Nullable Integer partitions) {
        return isGrouped(input, keys, partitions) ? input : hash(step, input, needed, keys, partitions);
    }

    /** Deals rows by the hash of {@code keys}. */
    public Relation hash(
            StepLabel step, Relation input, Set<String> needed, List<Expression> keys, @Nullable Integer partitions) {
        int buckets = keys.isEmpty() ? 1 : partitions(partitions, input.bytes());
        if (buckets == 1) {
            return broadcast(step, input, needed);
        }
        List<Placement.Key> placed = keys.stream()
                .map(key -> key.column().flatMap(input.schema()::find))
                .map(Planner::placementKey)
                .toList();
        Partitioner partitioner = new Partitioner.Hash(
                Scope.UNNAMED, keys.stream().map(Expression::sql).toList(), buckets);
        return shuffle(step, input, needed, partitioner).placed(new Placement(placed));
    }

    /** The count that the user asked for, or one that fills every slot evenly with tasks that fit in memory. */
    public int partitions(@Nullable Integer asked, long bytes) {
        if (asked != null) {
            return asked;
        }
        long slots = environment.taskSlots();
        long fitting = 1 + bytes / Math.min(environment.taskMemory() / 2, LARGEST_PARTITION_BYTES);
        long count = fitting > slots
                ? (fitting + slots - 1) / slots * slots
                : Math.max(fitting, Math.min(slots, 1 + bytes / SMALLEST_PARTITION_BYTES));
        return (int) Math.min(count, Limits.MAX_PARTITIONS);
    }

    /** Runs an action on every partition. */
    public <R extends Serializable> List<R> run(Relation relation, ResultCode<R> code) {
        return actions.run(relation.dataset(), allPartitions(relation), code);
    }

    /** The rows of a relation of text columns, in order. */
    public List<List<String>> collect(Relation relation) {
        return concatenate(run(relation, new CollectCode(relation.pipeline())));
    }

    /** As {@link #collect}, but the driver does the work itself if that is one small task with no shuffle. */
    public List<List<String>> take(Relation relation) {
        boolean small = relation.pipeline().branches().stream()
                .flatMap(branch -> branch.inputs().stream())
                .allMatch(input ->
                        input instanceof ScanInput files && files.scan().bytes() < SMALLEST_PARTITION_BYTES);
        return small
                ? concatenate(
                        actions.take(relation.dataset(), allPartitions(relation), new CollectCode(relation.pipeline())))
                : collect(relation);
    }

    private static List<Integer> allPartitions(Relation relation) {
        return IntStream.range(0, relation.partitions()).boxed().toList();
    }

    private static List<List<String>> concatenate(List<CollectCode.Rows> partitions) {
        return partitions.stream().flatMap(rows -> rows.values().stream()).toList();
    }

    private static Placement.Key placementKey(Optional<Column> column) {
        return column.map(found -> new Placement.Key(Set.of(found.name()), found.type()))
                .orElse(new Placement.Key(Set.of(), ""));
    }

    private String inputName() {
        return Schema.RESERVED_PREFIX + "input_" + inputs++;
    }
}
