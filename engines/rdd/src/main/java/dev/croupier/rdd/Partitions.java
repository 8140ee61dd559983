package dev.croupier.rdd;

import dev.croupier.api.Partitioner;
import dev.croupier.lineage.NarrowDependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Encoded;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** The transformations that make, join or shuffle partitions, whatever their records are. */
final class Partitions {
    private Partitions() {}

    static <T> Node<T> slices(Call call, List<T> records, int count) {
        Codec codec = call.job().newCodec();
        List<Encoded> slices = new ArrayList<>();
        Iterator<T> rest = records.iterator();
        for (int slice = 0; slice < call.partitions(count); slice++) {
            slices.add(Encoded.of(
                    Iterators.limit(
                            rest, start(slice + 1, count, records.size()) - start(slice, count, records.size())),
                    codec));
        }
        return call.node(
                count,
                List.of(),
                (partition, inputs, task) -> slices.get(partition).values(task.codec()));
    }

    static <T> Node<T> union(Call call, List<Node<T>> parents) {
        if (parents.isEmpty()) {
            return slices(call, List.of(), 1);
        }
        List<NarrowDependency> dependencies =
                parents.stream().map(NarrowDependency::new).toList();
        Partitioner shared = parents.get(0).partitioner();
        int count = parents.size();
        if (shared != null && parents.stream().allMatch(parent -> parent.isPartitionedBy(shared))) {
            return call.node(
                    shared,
                    dependencies,
                    (partition, inputs, task) ->
                            Iterators.flatMap(Iterators.range(0, count), parent -> inputs.records(parent, partition)));
        }
        int[] starts = new int[count + 1];
        for (int i = 0; i < count; i++) {
            starts[i + 1] = Math.addExact(starts[i], parents.get(i).partitions());
        }
        return call.node(starts[count], dependencies, (partition, inputs, task) -> {
            int found = Arrays.binarySearch(starts, partition);
            int parent = found >= 0 ? found : -found - 2;
            return inputs.records(parent, partition - starts[parent]);
        });
    }

    static <T> Node<T> coalesce(Call call, Node<T> parent, int wanted) {
        int before = parent.partitions();
        int count = call.partitions(Math.min(wanted, before));
        return call.node(
                count,
                List.of(new NarrowDependency(parent)),
                (partition, inputs, task) -> Iterators.flatMap(
                        Iterators.range(start(partition, count, before), start(partition + 1, count, before)),
                        each -> inputs.records(0, each)));
    }

    /** Each map starts at a bucket of its own, or small ones would all fill the first. */
    static <T> Node<T> repartition(Call call, Node<T> parent, int count) {
        int maps = parent.partitions();
        ShuffleDependency shuffle = Stages.shuffle(call, parent, call.partitions(count), (records, buckets, task) -> {
            int first = maps < count ? start(task.partition(), maps, count) : task.partition() % count;
            for (int bucket = first; records.hasNext(); bucket = (bucket + 1) % count) {
                buckets.add(bucket, null, records.next());
            }
        });
        return call.node(count, List.of(shuffle), values());
    }

    /** A shuffle in which each map fills only the bucket of its own number. */
    static <T> Node<T> cache(Call call, Node<T> parent) {
        ShuffleDependency shuffle = Stages.shuffle(
                call,
                parent,
                parent.partitions(),
                (records, buckets, task) ->
                        records.forEachRemaining(record -> buckets.add(task.partition(), null, record)));
        return new Node<>(call, parent.partitions(), List.of(shuffle), parent.partitioner(), values());
    }

    private static <T> Operator<T> values() {
        return (partition, inputs, task) -> inputs.entries(0, partition).decode(task.codec()::value);
    }

    /** Where a part starts when {@code total} things are cut into {@code parts}. */
    private static int start(int part, int parts, int total) {
        return (int) ((long) part * total / parts);
    }
}
