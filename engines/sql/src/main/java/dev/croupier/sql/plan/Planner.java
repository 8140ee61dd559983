package dev.croupier.sql.plan;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.files.read.Scan;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.task.CollectCode;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.ScanInput;
import dev.croupier.sql.task.SegmentFormat;
import dev.croupier.sql.task.ShuffleMapCode;
import dev.croupier.sql.task.StepLabel;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The moves that every verb plans with: scan, shuffle, measure, run an action. */
public final class Planner {
    /** A task takes some 0.2 ms for each segment that it reads. */
    private static final int MOST_BROADCAST_SEGMENTS = 256;

    private final Sizing sizing;
    private final Actions actions;
    private final String inputPrefix;
    private int inputs;

    public Planner(JobEnvironment environment, Actions actions, Policy policy) {
        this(new Sizing(environment.taskSlots(), environment.taskMemory(), policy), actions, 0);
    }

    private Planner(Sizing sizing, Actions actions, int node) {
        this.sizing = sizing;
        this.actions = actions;
        this.inputPrefix = Schema.RESERVED_PREFIX + "input_" + node + "_";
    }

    /**
     * The planner for one node, by its number in the whole job, from 1. The names of its inputs go into fingerprints, so
     * they must not depend on which other nodes a driver has planned: a second driver would not find the first's shuffles.
     */
    public Planner forNode(int node) {
        return new Planner(sizing, actions, node);
    }

    public Sizing sizing() {
        return sizing;
    }

    public Relation scan(StepLabel step, Scan scan, Schema schema) {
        TableDataset dataset = new TableDataset(step, scan.partitions(), List.of());
        return Relation.of(
                step,
                dataset,
                new ScanInput(inputName(), step.toString(), scan, false),
                schema,
                Size.known(scan.bytes()));
    }

    /** Ends the stage of {@code input}, whose {@code needed} columns a later one may read. */
    public Exchange exchange(StepLabel step, Relation input, Set<String> needed, OutputPartitioning partitioner) {
        SegmentFormat format = new SegmentFormat(input.schema(), input.schema().only(needed));
        ShuffleDependency dependency = new ShuffleDependency(
                input.dataset(),
                partitioner.buckets(),
                new ShuffleMapCode(input.partOf(step).pipeline(), format, partitioner));
        return new Exchange(step, dependency, format, input.size(), this::inputName);
    }

    /** Runs the stage that writes an exchange, which then knows its real sizes. */
    public Exchange measure(Exchange exchange) {
        measure(List.of(exchange));
        return exchange;
    }

    /** As {@link #measure(Exchange)}, side by side. Estimates stand if the actions only explain, and give no sizes. */
    public void measure(List<Exchange> exchanges) {
        List<Exchange> unmeasured =
                exchanges.stream().filter(exchange -> !exchange.isMeasured()).toList();
        List<ShuffleSizes> sizes = actions.materialize(
                unmeasured.stream().map(Exchange::dependency).toList());
        for (int i = 0; i < sizes.size(); i++) {
            unmeasured.get(i).measured(sizes.get(i));
        }
    }

    /** All rows of an exchange, for every task of a stage. Very many segments are first made into one. */
    public Relation broadcast(Exchange exchange) {
        Relation rows = exchange.spread(1);
        boolean scattered = (long) exchange.maps() * exchange.buckets() > MOST_BROADCAST_SEGMENTS;
        return (scattered ? gather(exchange.step(), rows, exchange.columns()) : rows).whole();
    }

    /** All rows in one partition. */
    public Relation gather(StepLabel step, Relation input, Set<String> needed) {
        return exchange(step, input, needed, new OutputPartitioning.Whole(1)).read();
    }

    /** Stores a relation as it is, so that it is computed once however many steps use it. */
    public Relation materialize(StepLabel step, Relation input, Set<String> needed) {
        return exchange(step, input, needed, new OutputPartitioning.Whole(input.partitions()))
                .read()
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

    /** Hash-partitions rows by {@code keys}, into as many partitions as the user asked for or their real size calls for. */
    public Relation hash(
            StepLabel step, Relation input, Set<String> needed, List<Expression> keys, @Nullable Integer partitions) {
        if (keys.isEmpty()) {
            return gather(step, input, needed);
        }
        Exchange shuffled = exchange(step, input, needed, byHash(keys, partitions(partitions, input.bytes())));
        Layout layout = Layout.of(shuffled.buckets());
        List<String> choices = new ArrayList<>();
        if (partitions == null) {
            long bytes = measure(shuffled).size().bytes();
            if (sizing.repartitions(bytes, shuffled.buckets())) {
                int buckets = sizing.partitions(bytes);
                shuffled = exchange(step, shuffled.spread(buckets), needed, byHash(keys, buckets));
                choices.add(repartitioned(buckets));
            }
            layout = Layout.merging(shuffled.bucketBytes(), sizing);
            choices.addAll(layout.choices());
        }
        List<Distribution.Key> placed = keys.stream()
                .map(key -> key.column().flatMap(input.schema()::find))
                .map(Planner::placementKey)
                .toList();
        return shuffled.read(layout).placed(new Distribution(placed, layout)).noting(choices);
    }

    /** What to tell the user of {@link Choice#REPARTITION}. */
    public static String repartitioned(int buckets) {
        return "repartitions into " + buckets + " buckets, since there are more rows than was estimated";
    }

    /** The count that the user asked for, or the one for so many bytes. */
    public int partitions(@Nullable Integer asked, long bytes) {
        return asked != null ? asked : sizing.partitions(bytes);
    }

    /** Runs an action on every partition. */
    public <R extends Serializable> List<R> run(Relation relation, ResultCode<R> code) {
        return actions.run(relation.dataset(), allPartitions(relation), code);
    }

    /** The rows of a relation of text columns, in order. */
    public List<List<String>> collect(Relation relation) {
        return concatenate(run(relation, new CollectCode(relation.pipeline())));
    }

    public List<List<String>> collectFirstPartition(Relation relation) {
        return concatenate(actions.run(relation.dataset(), List.of(0), new CollectCode(relation.pipeline())));
    }

    /** As {@link #collect}, but the driver does the work itself if that is one small task with no shuffle. */
    public List<List<String>> take(Relation relation) {
        boolean small = relation.pipeline().branches().stream()
                .flatMap(branch -> branch.inputs().stream())
                .allMatch(input -> input instanceof ScanInput files
                        && files.scan().bytes() < sizing.policy().smallestPartitionBytes());
        return small && relation.size().certainty() != Size.Certainty.UNBOUNDED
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

    private static OutputPartitioning byHash(List<Expression> keys, int buckets) {
        return buckets == 1
                ? new OutputPartitioning.Whole(1)
                : new OutputPartitioning.Hash(
                        Scope.UNNAMED, keys.stream().map(Expression::sql).toList(), buckets);
    }

    private static Distribution.Key placementKey(Optional<Column> column) {
        return column.map(found -> new Distribution.Key(Set.of(found.name()), found.type()))
                .orElse(new Distribution.Key(Set.of(), ""));
    }

    private String inputName() {
        return inputPrefix + inputs++;
    }
}
