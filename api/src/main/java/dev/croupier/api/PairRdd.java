package dev.croupier.api;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of pairs, which can be grouped, joined and sorted by key. All of that spills to disk when memory is short.
 *
 * <p>Keys are hashed and compared by value. Enums go by their name, arrays and collections by their elements, records
 * by their components, and other classes by their fields that are not {@code transient}. A class that has its own
 * {@code equals} is compared with that. If it can hold an enum, whose {@code hashCode} differs from JVM to JVM, the
 * fields that its {@code equals} compares are hashed in place of its {@code hashCode}.
 *
 * <p>A method that is given neither a partitioner nor a number takes the partitioner of an input, and otherwise hashes
 * into as many partitions as the largest input has. An input that already has that partitioner is not shuffled.
 */
public interface PairRdd<K extends @Nullable Object, V extends @Nullable Object> extends Rdd<Pair<K, V>> {
    /** One value for each key, merged after the shuffle, and before it if keys repeat. The function must be associative. */
    PairRdd<K, V> reduceByKey(Function2<V, V, V> function);

    /** As {@link #reduceByKey(Function2)}, hashed into that many partitions. */
    PairRdd<K, V> reduceByKey(Function2<V, V, V> function, int numPartitions);

    /** As {@link #reduceByKey(Function2)}, partitioned by the partitioner. */
    PairRdd<K, V> reduceByKey(Partitioner partitioner, Function2<V, V, V> function);

    /** As {@link #reduceByKey(Function2)}, starting from copies of {@code zero}, which must change no result. */
    PairRdd<K, V> foldByKey(V zero, Function2<V, V, V> function);

    /** As {@link #foldByKey(Object, Function2)}, hashed into that many partitions. */
    PairRdd<K, V> foldByKey(V zero, int numPartitions, Function2<V, V, V> function);

    /** As {@link #foldByKey(Object, Function2)}, partitioned by the partitioner. */
    PairRdd<K, V> foldByKey(V zero, Partitioner partitioner, Function2<V, V, V> function);

    /** Adds the values of each key to copies of {@code zero}, and merges those. Both functions may change and return their first argument. */
    <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(U zero, Function2<U, V, U> add, Function2<U, U, U> merge);

    /** As {@link #aggregateByKey(Object, Function2, Function2)}, hashed into that many partitions. */
    <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, int numPartitions, Function2<U, V, U> add, Function2<U, U, U> merge);

    /** As {@link #aggregateByKey(Object, Function2, Function2)}, partitioned by the partitioner. */
    <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, Partitioner partitioner, Function2<U, V, U> add, Function2<U, U, U> merge);

    /** Makes a combiner from a value, adds more values of the same key to it, and merges the combiners of each key. */
    <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge);

    /** As {@link #combineByKey(Function, Function2, Function2)}, hashed into that many partitions. */
    <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge, int numPartitions);

    /** As {@link #combineByKey(Function, Function2, Function2)}, partitioned by the partitioner. */
    <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge, Partitioner partitioner);

    /** All values of each key. They can be read several times, and stay on disk if they are too many for memory. */
    PairRdd<K, Iterable<V>> groupByKey();

    /** As {@link #groupByKey()}, hashed into that many partitions. */
    PairRdd<K, Iterable<V>> groupByKey(int numPartitions);

    /** As {@link #groupByKey()}, partitioned by the partitioner. */
    PairRdd<K, Iterable<V>> groupByKey(Partitioner partitioner);

    /** For each key of either dataset, its values in this one and its values in the other. */
    <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(PairRdd<K, W> other);

    /** As {@link #cogroup(PairRdd)}, hashed into that many partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(
            PairRdd<K, W> other, int numPartitions);

    /** As {@link #cogroup(PairRdd)}, partitioned by the partitioner. */
    <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(
            PairRdd<K, W> other, Partitioner partitioner);

    /** A pair for each two records with equal keys. Null is a key like any other. */
    <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other);

    /** As {@link #join(PairRdd)}, hashed into that many partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, int numPartitions);

    /** As {@link #join(PairRdd)}, partitioned by the partitioner. */
    <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, Partitioner partitioner);

    /** A {@link #join(PairRdd) join} that also keeps the records of this dataset that have no match. */
    <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other);

    /** As {@link #leftOuterJoin(PairRdd)}, hashed into that many partitions. */
    <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other, int numPartitions);

    /** As {@link #leftOuterJoin(PairRdd)}, partitioned by the partitioner. */
    <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other, Partitioner partitioner);

    /** A {@link #join(PairRdd) join} that also keeps the records of the other dataset that have no match. */
    <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(PairRdd<K, W> other);

    /** As {@link #rightOuterJoin(PairRdd)}, hashed into that many partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(
            PairRdd<K, W> other, int numPartitions);

    /** As {@link #rightOuterJoin(PairRdd)}, partitioned by the partitioner. */
    <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner);

    /** A {@link #join(PairRdd) join} that also keeps the records of both datasets that have no match. */
    <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other);

    /** As {@link #fullOuterJoin(PairRdd)}, hashed into that many partitions. */
    <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other, int numPartitions);

    /** As {@link #fullOuterJoin(PairRdd)}, partitioned by the partitioner. */
    <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other, Partitioner partitioner);

    /** The records whose key the other dataset lacks, in the partitions of this one. */
    <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other);

    /** As {@link #subtractByKey(PairRdd)}, hashed into that many partitions. */
    <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, int numPartitions);

    /** As {@link #subtractByKey(PairRdd)}, partitioned by the partitioner. */
    <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, Partitioner partitioner);

    /** As {@link #sortByKey(boolean, int)}, ascending, in as many partitions as now. */
    PairRdd<K, V> sortByKey();

    /** As {@link #sortByKey(boolean, int)}, in as many partitions as now. */
    PairRdd<K, V> sortByKey(boolean ascending);

    /**
     * The records in the natural order of their keys, within each partition and from one to the next. Samples the keys
     * now, if there are to be several partitions.
     */
    PairRdd<K, V> sortByKey(boolean ascending, int numPartitions);

    /** As {@link #sortByKey(Comparator, boolean, int)}, ascending, in as many partitions as now. */
    PairRdd<K, V> sortByKey(Comparator<K> comparator);

    /** As {@link #sortByKey(Comparator, boolean, int)}, in as many partitions as now. */
    PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending);

    /** As {@link #sortByKey(boolean, int)}, by a comparator that is {@code Serializable}. */
    PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending, int numPartitions);

    /** The same records, partitioned by the partitioner. */
    PairRdd<K, V> partitionBy(Partitioner partitioner);

    /** Partitions the records, and puts each partition in the natural order of its keys. */
    PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner);

    /** As {@link #repartitionAndSortWithinPartitions(Partitioner)}, by a comparator that is {@code Serializable}. */
    PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner, Comparator<K> comparator);

    /** One value for each value. The partitioner stays. */
    <U extends @Nullable Object> PairRdd<K, U> mapValues(Function<V, U> function);

    /** Any number of values for each value. The partitioner stays. */
    <U extends @Nullable Object> PairRdd<K, U> flatMapValues(FlatMapFunction<V, U> function);

    /** The key of each record. */
    Rdd<K> keys();

    /** The value of each record. */
    Rdd<V> values();

    /** How many records each key has. */
    Map<K, Long> countByKey();

    /** {@link #collect} as a map, in which the last value of a key wins. */
    Map<K, V> collectAsMap();

    /** What partitioned these records, if they are still where it put them. */
    Optional<Partitioner> partitioner();

    /** Samples the keys now, and gives a partitioner that cuts their natural order into ranges of about equal size. */
    Partitioner rangePartitioner(int numPartitions);

    @Override
    PairRdd<K, V> filter(Function<Pair<K, V>, Boolean> condition);

    @Override
    PairRdd<K, V> union(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> distinct();

    @Override
    PairRdd<K, V> distinct(int numPartitions);

    @Override
    PairRdd<K, V> subtract(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> subtract(Rdd<Pair<K, V>> other, int numPartitions);

    @Override
    PairRdd<K, V> intersection(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> sample(boolean withReplacement, double fraction);

    @Override
    PairRdd<K, V> sample(boolean withReplacement, double fraction, long seed);

    @Override
    PairRdd<K, V> coalesce(int numPartitions);

    @Override
    PairRdd<K, V> coalesce(int numPartitions, boolean shuffle);

    @Override
    PairRdd<K, V> repartition(int numPartitions);

    @Override
    PairRdd<K, V> cache();
}
