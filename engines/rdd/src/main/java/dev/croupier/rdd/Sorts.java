package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.api.Partitioner;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Encoded;
import dev.croupier.rdd.spill.KeyOrder;
import dev.croupier.rdd.spill.Sorter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/** The transformations that order records by key. */
final class Sorts {
    /** Keys sampled for each range. A range is then within about a tenth of its share. */
    private static final int SAMPLES_PER_RANGE = 300;

    private static final int MOST_SAMPLES = 200_000;

    /** Fewer than the samples, so that a range is further off only if like keys lie together in a file. */
    private static final int WINDOWS_PER_RANGE = 64;

    /** Some keys of a partition, each of which stands for {@code weight} records. */
    private record Sample(Encoded keys, double weight) implements Serializable {}

    private record Weighted(Object key, double weight) {}

    private Sorts() {}

    static <K, V> Node<Pair<K, V>> sort(Call call, Node<Pair<K, V>> parent, KeyOrder order, int count) {
        return withinPartitions(call, parent, ranges(call, parent, order, count), order);
    }

    static <K, V> Node<Pair<K, V>> withinPartitions(
            Call call, Node<Pair<K, V>> parent, Partitioner partitioner, KeyOrder order) {
        Closure<KeyOrder> closure = call.closure(order);
        return call.node(
                partitioner,
                List.of(ByKey.shuffled(call, parent, partitioner)),
                (partition, inputs, task) -> Sorter.byKey(
                                inputs.entries(0, partition), closure.open(task), task.workspace())
                        .decode(task.codec()::pair));
    }

    static <K, V> Partitioner ranges(Call call, Node<Pair<K, V>> parent, KeyOrder order, int count) {
        // A comparator that cannot be serialized is refused before any work is done.
        call.closure(order);
        List<Object> bounds =
                call.partitions(count) == 1 ? List.of() : bounds(sample(call, parent, count), order, count);
        return new RangePartitioner(
                count, Encoded.of(bounds.iterator(), call.job().newCodec()), order);
    }

    /** From a sample of the input's lines if that shows enough keys, and otherwise from all of it. */
    private static <K, V> List<Weighted> sample(Call call, Node<Pair<K, V>> parent, int ranges) {
        int wanted = Math.min(MOST_SAMPLES, SAMPLES_PER_RANGE * ranges);
        int size = 1 + wanted / parent.partitions();
        return LineSample.of(call, parent, WINDOWS_PER_RANGE * ranges)
                .map(sample -> Runs.survey(call, sample, (pairs, task) -> tryReservoir(pairs, size, task)))
                .filter(samples -> samples.stream().allMatch(sample -> sample.weight() >= 0))
                .map(samples -> keysOf(samples, call))
                .filter(keys -> keys.size() >= wanted / 2)
                .orElseGet(() ->
                        keysOf(Runs.survey(call, parent, (pairs, task) -> reservoir(pairs, size, task)), call));
    }

    private static List<Weighted> keysOf(List<Sample> samples, Call call) {
        Codec codec = call.job().newCodec();
        List<Weighted> keys = new ArrayList<>();
        for (Sample sample : samples) {
            sample.keys().values(codec).forEachRemaining(key -> keys.add(new Weighted(key, sample.weight())));
        }
        return keys;
    }

    /**
     * Has a negative weight if a function throws, as one may that remembers earlier lines and is now shown only some. A
     * real fault comes again in the full pass.
     */
    private static <K, V> Sample tryReservoir(Iterator<Pair<K, V>> pairs, int size, Task task) {
        try {
            return reservoir(pairs, size, task);
        } catch (RuntimeException e) {
            Cursor.checkNotCancelled();
            return new Sample(Encoded.of(Collections.emptyIterator(), task.codec()), -1);
        }
    }

    /** Seeded, so that a driver that runs again gets the same bounds and finds its shuffle. */
    private static <K, V> Sample reservoir(Iterator<Pair<K, V>> pairs, int size, Task task) {
        SplittableRandom random = new SplittableRandom(task.partition());
        List<K> kept = new ArrayList<>();
        long seen = 0;
        while (pairs.hasNext()) {
            K key = pairs.next().key();
            long place = random.nextLong(++seen);
            if (kept.size() < size) {
                kept.add(key);
            } else if (place < size) {
                kept.set((int) place, key);
            }
        }
        return new Sample(Encoded.of(kept.iterator(), task.codec()), (double) seen / Math.max(1, kept.size()));
    }

    /** The last key of each range but the last. There are fewer if there are few distinct keys. */
    private static List<Object> bounds(List<Weighted> keys, KeyOrder order, int ranges) {
        keys.sort(Comparator.comparing(Weighted::key, order));
        double share = keys.stream().mapToDouble(Weighted::weight).sum() / ranges;
        List<Object> bounds = new ArrayList<>();
        double passed = 0;
        for (Weighted next : keys) {
            passed += next.weight();
            if (bounds.size() < ranges - 1
                    && passed >= share * (bounds.size() + 1)
                    && (bounds.isEmpty() || order.compare(bounds.get(bounds.size() - 1), next.key()) < 0)) {
                bounds.add(next.key());
            }
        }
        return bounds;
    }
}
