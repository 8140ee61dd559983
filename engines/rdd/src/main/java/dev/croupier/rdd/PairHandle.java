package dev.croupier.rdd;

import dev.croupier.api.FlatMapFunction;
import dev.croupier.api.Function;
import dev.croupier.api.Function2;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Partitioner;
import dev.croupier.api.Rdd;
import dev.croupier.rdd.spill.KeyOrder;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** A dataset of pairs as the program holds it. Each method names the call and hands it on. */
final class PairHandle<K, V> extends Handle<Pair<K, V>, PairRdd<K, V>> implements PairRdd<K, V> {
    PairHandle(ProgramRun job, Node<Pair<K, V>> node) {
        super(job, node);
    }

    @Override
    public PairRdd<K, V> reduceByKey(Function2<V, V, V> function) {
        return reduceByKey(byDefault(), function);
    }

    @Override
    public PairRdd<K, V> reduceByKey(Function2<V, V, V> function, int numPartitions) {
        return reduceByKey(call("reduceByKey").hash(numPartitions), function);
    }

    @Override
    public PairRdd<K, V> reduceByKey(Partitioner partitioner, Function2<V, V, V> function) {
        return pairs(ByKey.reduce(call("reduceByKey"), node(), function, partitioner));
    }

    @Override
    public PairRdd<K, V> foldByKey(V zero, Function2<V, V, V> function) {
        return foldByKey(zero, byDefault(), function);
    }

    @Override
    public PairRdd<K, V> foldByKey(V zero, int numPartitions, Function2<V, V, V> function) {
        return foldByKey(zero, call("foldByKey").hash(numPartitions), function);
    }

    @Override
    public PairRdd<K, V> foldByKey(V zero, Partitioner partitioner, Function2<V, V, V> function) {
        return pairs(ByKey.aggregate(call("foldByKey"), node(), zero, function, function, partitioner));
    }

    @Override
    public <U> PairRdd<K, U> aggregateByKey(U zero, Function2<U, V, U> add, Function2<U, U, U> merge) {
        return aggregateByKey(zero, byDefault(), add, merge);
    }

    @Override
    public <U> PairRdd<K, U> aggregateByKey(
            U zero, int numPartitions, Function2<U, V, U> add, Function2<U, U, U> merge) {
        return aggregateByKey(zero, call("aggregateByKey").hash(numPartitions), add, merge);
    }

    @Override
    public <U> PairRdd<K, U> aggregateByKey(
            U zero, Partitioner partitioner, Function2<U, V, U> add, Function2<U, U, U> merge) {
        return pairs(ByKey.aggregate(call("aggregateByKey"), node(), zero, add, merge, partitioner));
    }

    @Override
    public <C> PairRdd<K, C> combineByKey(Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge) {
        return combineByKey(create, add, merge, byDefault());
    }

    @Override
    public <C> PairRdd<K, C> combineByKey(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge, int numPartitions) {
        return combineByKey(create, add, merge, call("combineByKey").hash(numPartitions));
    }

    @Override
    public <C> PairRdd<K, C> combineByKey(
            Function<V, C> create, Function2<C, V, C> add, Function2<C, C, C> merge, Partitioner partitioner) {
        return pairs(ByKey.combine(call("combineByKey"), node(), create, add, merge, partitioner));
    }

    @Override
    public PairRdd<K, Iterable<V>> groupByKey() {
        return groupByKey(byDefault());
    }

    @Override
    public PairRdd<K, Iterable<V>> groupByKey(int numPartitions) {
        return groupByKey(call("groupByKey").hash(numPartitions));
    }

    @Override
    public PairRdd<K, Iterable<V>> groupByKey(Partitioner partitioner) {
        return pairs(ByKey.group(call("groupByKey"), node(), partitioner));
    }

    @Override
    public <W> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(PairRdd<K, W> other) {
        return cogroup(other, ByKey.defaultPartitioner(node(), nodeOf(other)));
    }

    @Override
    public <W> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(PairRdd<K, W> other, int numPartitions) {
        return cogroup(other, call("cogroup").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("cogroup"), node(), nodeOf(other), partitioner, Joins.cogroup()));
    }

    @Override
    public <W> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other) {
        return join(other, ByKey.defaultPartitioner(node(), nodeOf(other)));
    }

    @Override
    public <W> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, int numPartitions) {
        return join(other, call("join").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("join"), node(), nodeOf(other), partitioner, Joins.inner()));
    }

    @Override
    public <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other) {
        return leftOuterJoin(other, ByKey.defaultPartitioner(node(), nodeOf(other)));
    }

    @Override
    public <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other, int numPartitions) {
        return leftOuterJoin(other, call("leftOuterJoin").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("leftOuterJoin"), node(), nodeOf(other), partitioner, Joins.leftOuter()));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(PairRdd<K, W> other) {
        return rightOuterJoin(other, ByKey.defaultPartitioner(node(), nodeOf(other)));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(PairRdd<K, W> other, int numPartitions) {
        return rightOuterJoin(other, call("rightOuterJoin").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("rightOuterJoin"), node(), nodeOf(other), partitioner, Joins.rightOuter()));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other) {
        return fullOuterJoin(other, ByKey.defaultPartitioner(node(), nodeOf(other)));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other, int numPartitions) {
        return fullOuterJoin(other, call("fullOuterJoin").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("fullOuterJoin"), node(), nodeOf(other), partitioner, Joins.fullOuter()));
    }

    @Override
    public <W> PairRdd<K, V> subtractByKey(PairRdd<K, W> other) {
        return subtractByKey(other, byDefault());
    }

    @Override
    public <W> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, int numPartitions) {
        return subtractByKey(other, call("subtractByKey").hash(numPartitions));
    }

    @Override
    public <W> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, Partitioner partitioner) {
        return pairs(Joins.of(call("subtractByKey"), node(), nodeOf(other), partitioner, Joins.leftOnly()));
    }

    @Override
    public PairRdd<K, V> sortByKey() {
        return sortByKey(true);
    }

    @Override
    public PairRdd<K, V> sortByKey(boolean ascending) {
        return sortByKey(ascending, byDefault().numPartitions());
    }

    @Override
    public PairRdd<K, V> sortByKey(boolean ascending, int numPartitions) {
        return pairs(Sorts.sort(call("sortByKey"), node(), new KeyOrder(null, ascending), numPartitions));
    }

    @Override
    public PairRdd<K, V> sortByKey(Comparator<K> comparator) {
        return sortByKey(comparator, true);
    }

    @Override
    public PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending) {
        return sortByKey(comparator, ascending, byDefault().numPartitions());
    }

    @Override
    public PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending, int numPartitions) {
        return pairs(Sorts.sort(call("sortByKey"), node(), new KeyOrder(comparator, ascending), numPartitions));
    }

    @Override
    public PairRdd<K, V> partitionBy(Partitioner partitioner) {
        return pairs(ByKey.partitionBy(call("partitionBy"), node(), partitioner));
    }

    @Override
    public PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner) {
        return sortWithin(partitioner, new KeyOrder(null, true));
    }

    @Override
    public PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner, Comparator<K> comparator) {
        return sortWithin(partitioner, new KeyOrder(comparator, true));
    }

    @Override
    public <U> PairRdd<K, U> mapValues(Function<V, U> function) {
        return pairs(
                Mapping.map(call("mapValues"), node(), true, pair -> Pair.of(pair.key(), function.call(pair.value()))));
    }

    @Override
    public <U> PairRdd<K, U> flatMapValues(FlatMapFunction<V, U> function) {
        return pairs(Mapping.flatMap(
                call("flatMapValues"),
                node(),
                true,
                pair -> Iterators.map(function.call(pair.value()), value -> Pair.of(pair.key(), value))));
    }

    @Override
    public Rdd<K> keys() {
        return rdd(Mapping.map(call("keys"), node(), false, Pair::key));
    }

    @Override
    public Rdd<V> values() {
        return rdd(Mapping.map(call("values"), node(), false, Pair::value));
    }

    @Override
    public Map<K, Long> countByKey() {
        return countBy(call("countByKey"), Pair::key);
    }

    @Override
    public Map<K, V> collectAsMap() {
        return Results.toMap(call("collectAsMap"), node());
    }

    @Override
    public Optional<Partitioner> partitioner() {
        return Optional.ofNullable(node().partitioner());
    }

    @Override
    public Partitioner rangePartitioner(int numPartitions) {
        return Sorts.ranges(call("rangePartitioner"), node(), new KeyOrder(null, true), numPartitions);
    }

    @Override
    PairRdd<K, V> alike(Node<Pair<K, V>> made) {
        return pairs(made);
    }

    private Partitioner byDefault() {
        return ByKey.defaultPartitioner(node());
    }

    private PairRdd<K, V> sortWithin(Partitioner partitioner, KeyOrder order) {
        return pairs(Sorts.withinPartitions(call("repartitionAndSortWithinPartitions"), node(), partitioner, order));
    }
}
