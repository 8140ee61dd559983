package dev.croupier.benchmarks.differential;

import dev.croupier.api.HashPartitioner;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Partitioner;
import dev.croupier.api.Rdd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How much of a dataset Spark defines, and so how much is compared. */
enum Defined {
    /** Which records there are. */
    RECORDS,
    /** Those, and the order of their keys from first to last. A sample decides where partitions end. */
    KEY_ORDER,
    /** Which records each partition has. */
    PLACEMENT,
    /** Those, and the order of their keys. */
    SORTED_PLACEMENT,
    /** Each partition's records, in order. */
    ORDER;

    /** Computes the dataset, and gives that much of it as text. */
    String of(Rdd<?> dataset) {
        List<List<Object>> partitions = partitions(dataset);
        List<Object> all = partitions.stream().flatMap(List::stream).toList();
        return switch (this) {
            case RECORDS -> bag(all);
            case KEY_ORDER -> keys(all) + " of " + bag(all);
            case PLACEMENT -> partitions.stream().map(Defined::bag).toList().toString();
            case SORTED_PLACEMENT ->
                partitions.stream()
                        .map(records -> keys(records) + " of " + bag(records))
                        .toList()
                        .toString();
            case ORDER ->
                partitions.stream()
                        .map(records -> records.stream().map(Defined::text).toList())
                        .toList()
                        .toString();
        };
    }

    /** Its number of partitions, and its kind of partitioner. */
    static String shape(Rdd<?> dataset) {
        Optional<Partitioner> partitioner =
                dataset instanceof PairRdd<?, ?> pairs ? pairs.partitioner() : Optional.empty();
        return dataset.getNumPartitions() + " partitions"
                + partitioner
                        .map(known -> known instanceof HashPartitioner || known instanceof Thirds ? known : "ranges")
                        .map(name -> " by " + name)
                        .orElse("");
    }

    /** The order inside a group or a map is not defined. */
    static String text(Object value) {
        if (value instanceof Pair<?, ?> pair) {
            return "(" + text(pair.key()) + "," + text(pair.value()) + ")";
        } else if (value instanceof Map<?, ?> map) {
            return bag(map.entrySet().stream()
                    .map(entry -> Pair.of(entry.getKey(), entry.getValue()))
                    .toList());
        }
        return value instanceof Iterable<?> group ? bag(group) : String.valueOf(value);
    }

    private static String bag(Iterable<?> records) {
        List<String> texts = new ArrayList<>();
        records.forEach(record -> texts.add(text(record)));
        return texts.stream().sorted().toList().toString();
    }

    private static List<String> keys(List<Object> records) {
        return records.stream().map(record -> text(((Pair<?, ?>) record).key())).toList();
    }

    private static <T> List<List<Object>> partitions(Rdd<T> dataset) {
        return dataset.mapPartitions(records -> {
                    List<Object> partition = new ArrayList<>();
                    records.forEachRemaining(partition::add);
                    return List.of(partition).iterator();
                })
                .collect();
    }
}
