package dev.croupier.rdd;

import dev.croupier.api.Function2;
import dev.croupier.api.Pair;
import dev.croupier.api.VoidFunction;
import dev.croupier.api.internal.ValueMap;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Encoded;
import dev.croupier.rdd.spill.KeyOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The actions that bring values back to the driver. */
final class Results {
    /** What {@code take} multiplies the number of partitions by when it must look further. */
    private static final int TAKE_GROWTH = 4;

    private Results() {}

    static long count(Call call, Node<?> node) {
        return Runs.all(call, node, (records, task) -> Iterators.count(records)).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    static <T> List<T> collect(Call call, Node<T> node) {
        return gather(call, node, (records, task) -> records);
    }

    static <T> List<T> take(Call call, Node<T> node, int number) {
        ResultLimit limit = new ResultLimit(call);
        List<Encoded> parts = new ArrayList<>();
        List<T> taken = new ArrayList<>();
        Codec codec = call.job().newCodec();
        for (int from = 0, to; from < node.partitions() && taken.size() < number; from = to) {
            to = Math.min(node.partitions(), Math.max(1, from * TAKE_GROWTH));
            int missing = number - taken.size();
            List<Encoded> more = Runs.some(
                    call, node, from, to, (records, task) -> limit.encode(Iterators.limit(records, missing), task));
            parts.addAll(more);
            limit.check(parts);
            more.forEach(part -> Iterators.limit(part.<T>values(codec), number - taken.size())
                    .forEachRemaining(taken::add));
        }
        return taken;
    }

    static <T> List<T> takeOrdered(Call call, Node<T> node, int number, KeyOrder order) {
        if (number <= 0) {
            return new ArrayList<>();
        }
        Closure<KeyOrder> closure = call.closure(order);
        return least(
                gather(
                                call,
                                node,
                                (records, task) -> least(records, number, closure.open(task))
                                        .iterator())
                        .iterator(),
                number,
                order);
    }

    static <T> T reduce(Call call, Node<T> node, Function2<T, T, T> function) {
        Closure<Function2<T, T, T>> closure = call.closure(function);
        Iterator<T> partial = gather(
                        call,
                        node,
                        (records, task) -> records.hasNext()
                                ? Collections.singleton(fold(records.next(), records, closure.open(task)))
                                        .iterator()
                                : records)
                .iterator();
        if (!partial.hasNext()) {
            throw empty(call);
        }
        return fold(partial.next(), partial, function);
    }

    static <T, U> U aggregate(Call call, Node<T> node, U zero, Function2<U, T, U> add, Function2<U, U, U> merge) {
        Closure<Function2<U, T, U>> closure = call.closure(add);
        Codec codec = call.job().newCodec();
        Encoded start = Encoded.ofOne(zero, codec);
        List<U> partial = gather(
                call,
                node,
                (records, task) -> Collections.singleton(
                                fold(start.<U>copies(task.codec()).get(), records, closure.open(task)))
                        .iterator());
        return fold(start.<U>copies(codec).get(), partial.iterator(), merge);
    }

    static <T> void foreachPartition(Call call, Node<T> node, VoidFunction<Iterator<T>> function) {
        Closure<VoidFunction<Iterator<T>>> closure = call.closure(function);
        Runs.all(
                call,
                node,
                (records, task) -> Calls.unchecked(() -> {
                    closure.open(task).call(records);
                    return true;
                }));
    }

    static <K, V> Map<K, V> toMap(Call call, Node<Pair<K, V>> node) {
        List<Pair<K, V>> pairs = collect(call, node);
        boolean plain = pairs.stream()
                .map(Pair::key)
                .allMatch(key -> key instanceof String || key instanceof Number || key instanceof Enum);
        Map<K, V> map = plain ? new LinkedHashMap<>() : new ValueMap<>();
        pairs.forEach(pair -> map.put(pair.key(), pair.value()));
        return map;
    }

    static UnsupportedOperationException empty(Call call) {
        return new UnsupportedOperationException(call + ": the dataset is empty");
    }

    private static <T, R> List<R> gather(Call call, Node<T> node, Task.Body<T, Iterator<R>> body) {
        ResultLimit limit = new ResultLimit(call);
        List<Encoded> parts = Runs.all(call, node, (records, task) -> limit.encode(body.run(records, task), task));
        limit.check(parts);
        Codec codec = call.job().newCodec();
        List<R> values = new ArrayList<>();
        parts.forEach(part -> part.<R>values(codec).forEachRemaining(values::add));
        return values;
    }

    private static <T, U> U fold(U start, Iterator<T> records, Function2<U, T, U> function) {
        U soFar = start;
        while (records.hasNext()) {
            soFar = Calls.apply(function, soFar, records.next());
        }
        return soFar;
    }

    /** Sorts and cuts whenever it holds twice as many as are wanted, which keeps equal records in their order. */
    private static <T> List<T> least(Iterator<T> records, int number, KeyOrder order) {
        List<T> least = new ArrayList<>();
        boolean full = false;
        while (records.hasNext()) {
            T record = records.next();
            if (!full || order.compare(record, least.get(number - 1)) < 0) {
                least.add(record);
            }
            if (least.size() / 2 == number) {
                cut(least, number, order);
                full = true;
            }
        }
        cut(least, number, order);
        return least;
    }

    private static void cut(List<?> records, int number, KeyOrder order) {
        records.sort(order);
        records.subList(Math.min(number, records.size()), records.size()).clear();
    }
}
