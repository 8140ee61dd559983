package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.api.Partitioner;
import dev.croupier.lineage.Dependency;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.spill.Grouping;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** The transformations of two datasets by key. Each is a cogroup, and then a function of one key's two groups. */
final class Joins {
    /** The values that one key gives. Either list may be on disk, and is best read with its iterator. */
    interface Match<V, W, R> extends Serializable {
        Iterator<R> values(List<V> left, List<W> right);
    }

    private Joins() {}

    static <K, V, W, R> Node<Pair<K, R>> of(
            Call call, Node<Pair<K, V>> left, Node<Pair<K, W>> right, Partitioner partitioner, Match<V, W, R> match) {
        List<Dependency> sides =
                List.of(ByKey.shuffled(call, left, partitioner), ByKey.shuffled(call, right, partitioner));
        return call.node(
                partitioner,
                sides,
                (partition, inputs, task) -> Iterators.flatMap(
                        new Grouping(task.workspace())
                                .add(inputs.entries(0, partition))
                                .add(inputs.entries(1, partition))
                                .<K>groups(),
                        group -> Iterators.map(
                                match.values(
                                        group.value().from(0), group.value().from(1)),
                                value -> Pair.of(group.key(), value))));
    }

    static <V, W> Match<V, W, Pair<Iterable<V>, Iterable<W>>> cogroup() {
        return (left, right) ->
                List.of(Pair.<Iterable<V>, Iterable<W>>of(left, right)).iterator();
    }

    static <V, W> Match<V, W, Pair<V, W>> inner() {
        return (left, right) -> right.isEmpty() ? Collections.emptyIterator() : product(left, right);
    }

    static <V, W> Match<V, W, Pair<V, Optional<W>>> leftOuter() {
        return (left, right) -> product(left, orAbsent(right));
    }

    static <V, W> Match<V, W, Pair<Optional<V>, W>> rightOuter() {
        return (left, right) -> product(orAbsent(left), right);
    }

    static <V, W> Match<V, W, Pair<Optional<V>, Optional<W>>> fullOuter() {
        return (left, right) -> product(orAbsent(left), orAbsent(right));
    }

    static <V, W> Match<V, W, V> leftOnly() {
        return (left, right) -> right.isEmpty() ? left.iterator() : Collections.emptyIterator();
    }

    static <V, W> Match<V, W, V> oneIfInBoth() {
        return (left, right) -> Iterators.limit(left.iterator(), right.isEmpty() ? 0 : 1);
    }

    private static <A, B> Iterator<Pair<A, B>> product(Iterable<A> left, Iterable<B> right) {
        return Iterators.flatMap(left.iterator(), first -> {
            Cursor.checkNotCancelled();
            return Iterators.map(right.iterator(), second -> Pair.of(first, second));
        });
    }

    private static <T> Iterable<Optional<T>> orAbsent(List<T> values) {
        return values.isEmpty()
                ? List.of(Optional.empty())
                : () -> Iterators.map(values.iterator(), Optional::ofNullable);
    }
}
