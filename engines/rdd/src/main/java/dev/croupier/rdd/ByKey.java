package dev.croupier.rdd;

import dev.croupier.api.Function;
import dev.croupier.api.Function2;
import dev.croupier.api.HashPartitioner;
import dev.croupier.api.Pair;
import dev.croupier.api.Partitioner;
import dev.croupier.crd.Limits;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.NarrowDependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.rdd.records.Encoded;
import dev.croupier.rdd.spill.Combiner;
import dev.croupier.rdd.spill.Combining;
import dev.croupier.rdd.spill.Grouping;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transformations that bring the records of each key together. */
final class ByKey {
    /** Makes a task's combiner from the closures that it captured. */
    private interface Combiners<V, C> extends Serializable {
        Combiner<V, C> open(Task task);
    }

    private ByKey() {}

    /**
     * Spark's rule: the partitioner of the input that has one and the most partitions, unless another input has ten
     * times as many.
     */
    static Partitioner defaultPartitioner(Node<?>... inputs) {
        int most = Arrays.stream(inputs).mapToInt(Node::partitions).max().orElseThrow();
        return Arrays.stream(inputs)
                .map(Node::partitioner)
                .filter(Objects::nonNull)
                .max(Comparator.comparingInt(Partitioner::numPartitions))
                .filter(existing -> existing.numPartitions() * 10L > most)
                .orElseGet(() -> new HashPartitioner(Math.min(most, Limits.MAX_PARTITIONS)));
    }

    /** A narrow dependency if the parent's records are where the partitioner would put them, and otherwise a shuffle. */
    static <K, V> Dependency shuffled(Call call, Node<Pair<K, V>> parent, Partitioner partitioner) {
        if (parent.isPartitionedBy(partitioner)) {
            return new NarrowDependency(parent);
        }
        Closure<Partitioner> closure = call.closure(partitioner);
        int count = call.partitions(partitioner.numPartitions());
        return Stages.shuffle(call, parent, count, (pairs, buckets, task) -> {
            Partitioner own = closure.open(task);
            while (pairs.hasNext()) {
                Pair<K, V> pair = pairs.next();
                write(pair.key(), pair.value(), own, count, buckets);
            }
        });
    }

    static <K, V> Node<Pair<K, V>> partitionBy(Call call, Node<Pair<K, V>> parent, Partitioner partitioner) {
        return call.node(
                partitioner,
                List.of(shuffled(call, parent, partitioner)),
                (partition, inputs, task) -> inputs.records(0, partition));
    }

    static <K, V> Node<Pair<K, V>> reduce(
            Call call, Node<Pair<K, V>> parent, Function2<V, V, V> function, Partitioner partitioner) {
        Closure<Function2<V, V, V>> closure = call.closure(function);
        return combine(call, parent, partitioner, task -> {
            Function2<V, V, V> opened = closure.open(task);
            return combiner(value -> value, opened, opened);
        });
    }

    static <K, V, C> Node<Pair<K, C>> aggregate(
            Call call,
            Node<Pair<K, V>> parent,
            C zero,
            Function2<C, V, C> add,
            Function2<C, C, C> merge,
            Partitioner partitioner) {
        Encoded start = Encoded.ofOne(zero, call.job().newCodec());
        Closure<Function2<C, V, C>> adding = call.closure(add);
        Closure<Function2<C, C, C>> merging = call.closure(merge);
        return combine(call, parent, partitioner, task -> {
            Supplier<C> zeros = start.copies(task.codec());
            Function2<C, V, C> opened = adding.open(task);
            return combiner(value -> opened.call(zeros.get(), value), opened, merging.open(task));
        });
    }

    static <K, V, C> Node<Pair<K, C>> combine(
            Call call,
            Node<Pair<K, V>> parent,
            Function<V, C> create,
            Function2<C, V, C> add,
            Function2<C, C, C> merge,
            Partitioner partitioner) {
        Closure<Function<V, C>> creating = call.closure(create);
        Closure<Function2<C, V, C>> adding = call.closure(add);
        Closure<Function2<C, C, C>> merging = call.closure(merge);
        return combine(
                call,
                parent,
                partitioner,
                task -> combiner(creating.open(task), adding.open(task), merging.open(task)));
    }

    /** For a parent that has a partitioner, and so has equal records in one partition. */
    static <T> Node<T> distinctInPlace(Call call, Node<T> parent) {
        return call.narrow(parent, true, (records, partition, task) -> {
            Combiner<Boolean, Boolean> once = combiner(seen -> seen, (seen, again) -> seen, (seen, again) -> seen);
            Iterator<Pair<T, Boolean>> keyed = Iterators.map(records, record -> Pair.of(record, true));
            return Iterators.map(new Combining<>(keyed, once, task.workspace()), Pair::key);
        });
    }

    /** Nothing is combined before the shuffle, as that would not make it smaller. */
    static <K, V> Node<Pair<K, Iterable<V>>> group(Call call, Node<Pair<K, V>> parent, Partitioner partitioner) {
        return call.node(
                partitioner,
                List.of(shuffled(call, parent, partitioner)),
                (partition, inputs, task) -> Iterators.map(
                        new Grouping(task.workspace())
                                .add(inputs.entries(0, partition))
                                .<K>groups(),
                        group -> Pair.of(group.key(), group.value().<V>from(0))));
    }

    private static <K, V, C> Node<Pair<K, C>> combine(
            Call call, Node<Pair<K, V>> parent, Partitioner partitioner, Combiners<V, C> combiners) {
        if (parent.isPartitionedBy(partitioner)) {
            return call.narrow(
                    parent,
                    true,
                    (pairs, partition, task) -> new Combining<>(pairs, combiners.open(task), task.workspace()));
        }
        Closure<Partitioner> closure = call.closure(partitioner);
        int count = call.partitions(partitioner.numPartitions());
        MapSideCombining combining = call.job().combining();
        ShuffleDependency shuffle = Stages.shuffle(call, parent, count, (pairs, buckets, task) -> {
            Partitioner own = closure.open(task);
            combining.combine(
                    pairs,
                    combiners.open(task),
                    task.workspace(),
                    (key, combined) -> write(key, combined, own, count, buckets));
        });
        return call.node(
                partitioner,
                List.of(shuffle),
                (partition, inputs, task) -> new Combining<>(
                        inputs.<Pair<K, C>>records(0, partition),
                        combiners.open(task).ofCombiners(),
                        task.workspace()));
    }

    private static <V, C> Combiner<V, C> combiner(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge) {
        return new Combiner<>(
                value -> Calls.apply(create, value),
                (soFar, value) -> Calls.apply(add, soFar, value),
                (first, second) -> Calls.apply(merge, first, second));
    }

    private static void write(
            @Nullable Object key, @Nullable Object value, Partitioner partitioner, int count, Buckets buckets) {
        int bucket = partitioner.getPartition(key);
        if (bucket < 0 || bucket >= count) {
            throw new JobFailure(
                    FailureReason.PROGRAM_FAILED,
                    partitioner.getClass().getName() + " gave partition " + bucket + " for the key " + key
                            + ", but has only 0 to " + (count - 1));
        }
        if (partitioner instanceof HashPartitioner) {
            buckets.noteHashed(key);
        }
        buckets.add(bucket, key, value);
    }
}
