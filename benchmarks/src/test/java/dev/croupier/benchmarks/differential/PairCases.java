package dev.croupier.benchmarks.differential;

import static dev.croupier.benchmarks.differential.Defined.KEY_ORDER;
import static dev.croupier.benchmarks.differential.Defined.ORDER;
import static dev.croupier.benchmarks.differential.Defined.PLACEMENT;
import static dev.croupier.benchmarks.differential.Defined.RECORDS;
import static dev.croupier.benchmarks.differential.Defined.SORTED_PLACEMENT;
import static dev.croupier.benchmarks.differential.PlainCases.DOWN;

import dev.croupier.api.Function;
import dev.croupier.api.HashPartitioner;
import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Partitioner;
import dev.croupier.api.Rdd;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Each method of {@link PairRdd}. Numbers and strings hash as they do in Spark, so their placement is compared. */
final class PairCases {
    private static final Partitioner OWN = new Thirds(3);

    private final JobContext context;
    private final Findings found;
    private final PairRdd<Integer, Integer> left;
    private final PairRdd<Integer, Integer> right;

    PairCases(JobContext context, Findings found) {
        this.context = context;
        this.found = found;
        left = pairs(40, 13, 4);
        right = pairs(15, 7, 3).mapToPair(pair -> Pair.of(pair.key() == null ? null : pair.key() * 3, pair.value()));
    }

    static List<Integer> add(List<Integer> list, Integer value) {
        list.add(value);
        return list;
    }

    static List<Integer> addAll(List<Integer> list, List<Integer> more) {
        list.addAll(more);
        return list;
    }

    /** The partition count of each stage in the printed lineage, after its {@code +-} if it has one. */
    static List<String> outline(Rdd<?> dataset) {
        return Pattern.compile("(?m)(^|\\+-)\\(\\d+\\)")
                .matcher(dataset.toDebugString())
                .results()
                .map(MatchResult::group)
                .toList();
    }

    void run() {
        combines();
        joins();
        sorts();
        partitioning();
        asPlain();
    }

    /** Some keys are negative, and some null. */
    private PairRdd<Integer, Integer> pairs(int count, int keys, int slices) {
        return context.parallelizePairs(
                IntStream.range(0, count)
                        .mapToObj(n -> Pair.of(n % 11 == 5 ? null : n * 5 % keys - 2, n % 9))
                        .toList(),
                slices);
    }

    private void combines() {
        placed(
                "reduceByKey",
                left.reduceByKey(Integer::sum),
                left.reduceByKey(Integer::sum, 7),
                left.reduceByKey(OWN, Integer::sum));
        placed(
                "foldByKey",
                left.foldByKey(4, Math::max),
                left.foldByKey(0, 7, Integer::sum),
                left.foldByKey(0, OWN, Integer::sum));
        List<Integer> zero = new ArrayList<>();
        placed(
                "aggregateByKey",
                left.aggregateByKey(zero, PairCases::add, PairCases::addAll),
                left.aggregateByKey(zero, 7, PairCases::add, PairCases::addAll),
                left.aggregateByKey(zero, OWN, PairCases::add, PairCases::addAll));
        Function<Integer, List<Integer>> create = value -> add(new ArrayList<>(), value);
        placed(
                "combineByKey",
                left.combineByKey(create, PairCases::add, PairCases::addAll),
                left.combineByKey(create, PairCases::add, PairCases::addAll, 7),
                left.combineByKey(create, PairCases::add, PairCases::addAll, OWN));
        placed("groupByKey", left.groupByKey(), left.groupByKey(7), left.groupByKey(OWN));
        PairRdd<Integer, Integer> gaps = left.mapValues(value -> value < 5 ? null : value);
        placed(
                "null values",
                gaps.groupByKey(),
                gaps.reduceByKey((a, b) -> a == null ? b : b == null ? a : (Integer) (a + b)),
                gaps.join(gaps));
        found.value("countByKey", Defined.text(left.countByKey()));
        found.value("collectAsMap", Defined.text(left.collectAsMap()));
    }

    private void joins() {
        placed("cogroup", left.cogroup(right), left.cogroup(right, 7), left.cogroup(right, OWN));
        placed("join", right.join(left), left.join(right, 7), left.join(right, OWN));
        placed(
                "leftOuterJoin",
                left.leftOuterJoin(right),
                left.leftOuterJoin(right, 7),
                left.leftOuterJoin(right, OWN));
        placed(
                "rightOuterJoin",
                left.rightOuterJoin(right),
                left.rightOuterJoin(right, 7),
                left.rightOuterJoin(right, OWN));
        placed(
                "fullOuterJoin",
                left.fullOuterJoin(right),
                left.fullOuterJoin(right, 7),
                left.fullOuterJoin(right, OWN));
        placed(
                "subtractByKey",
                right.subtractByKey(left),
                left.subtractByKey(right, 7),
                left.subtractByKey(right, OWN));
    }

    private void sorts() {
        PairRdd<Integer, Integer> keyed = left.filter(pair -> pair.key() != null);
        found.dataset("sortByKey", KEY_ORDER, keyed.sortByKey());
        found.dataset("sortByKey descending", KEY_ORDER, keyed.sortByKey(false));
        found.dataset("sortByKey into 2", KEY_ORDER, keyed.sortByKey(true, 2));
        found.dataset("sortByKey by a comparator", KEY_ORDER, keyed.sortByKey(DOWN));
        found.dataset("sortByKey against a comparator", KEY_ORDER, keyed.sortByKey(DOWN, false));
        found.dataset("sortByKey by a comparator into 3", KEY_ORDER, keyed.sortByKey(DOWN, true, 3));
        found.dataset(
                "sortByKey of text",
                KEY_ORDER,
                context.parallelize(List.of("b", "", "é", "B", "ab", "a", "\uFFFD", "🂡", "a\0"), 2)
                        .keyBy(text -> text)
                        .sortByKey());
        found.dataset(
                "rangePartitioner", KEY_ORDER, keyed.repartitionAndSortWithinPartitions(keyed.rangePartitioner(3)));
        found.dataset("sorted within partitions", SORTED_PLACEMENT, keyed.repartitionAndSortWithinPartitions(OWN));
        found.dataset(
                "sorted within partitions by a comparator",
                SORTED_PLACEMENT,
                keyed.repartitionAndSortWithinPartitions(new HashPartitioner(2), DOWN));
    }

    @SuppressWarnings("unchecked")
    private void partitioning() {
        PairRdd<Integer, Integer> dealt = left.partitionBy(OWN);
        PairRdd<Integer, Integer> alike = right.partitionBy(new Thirds(3));
        PairRdd<Integer, Integer> single = right.partitionBy(new HashPartitioner(1));
        placed("partitionBy", dealt, single);
        placed(
                "a partitioner stays",
                dealt.mapValues(value -> -value),
                dealt.filter(pair -> pair.value() > 2),
                dealt.union(alike),
                context.union(dealt, alike, dealt),
                dealt.sample(false, 1),
                dealt.groupByKey(),
                dealt.mapPartitionsToPair(pairs -> pairs, true),
                dealt.union(dealt).distinct());
        placed(
                "a partitioner goes",
                dealt.mapToPair(pair -> pair),
                dealt.mapPartitionsToPair(pairs -> pairs),
                dealt.union(single),
                context.union(dealt, right));
        placed(
                "a partitioner is taken over",
                right.join(dealt),
                dealt.join(single),
                single.join(left),
                single.join(pairs(40, 13, 12)),
                dealt.subtractByKey(right));
        List<Rdd<?>> lineages = List.of(
                dealt.partitionBy(OWN),
                dealt.distinct(),
                dealt.join(alike),
                dealt.join(right),
                left.reduceByKey(Integer::sum, 2).mapValues(value -> -value).reduceByKey(Integer::sum),
                left.reduceByKey(Integer::sum, 2).reduceByKey(Integer::sum, 5));
        for (int i = 0; i < lineages.size(); i++) {
            found.value("shuffles of lineage " + i, outline(lineages.get(i)));
        }
    }

    private void asPlain() {
        found.dataset(
                "parallelizePairs",
                ORDER,
                context.parallelizePairs(List.of(Pair.of("a", 1), Pair.of("b", 2), Pair.of("a", 3))));
        found.dataset("mapValues", ORDER, left.mapValues(value -> "v" + value));
        found.dataset(
                "flatMapValues",
                ORDER,
                left.flatMapValues(
                        value -> Collections.nCopies(value % 3, value).iterator()));
        found.dataset("keys", ORDER, left.keys());
        found.dataset("values", ORDER, left.values());
        found.dataset("filter of pairs", ORDER, left.filter(pair -> pair.value() > 3));
        found.dataset("union of pairs", ORDER, left.union(right));
        found.dataset("distinct pairs", RECORDS, left.union(left).distinct());
        found.dataset("distinct pairs into 2", RECORDS, left.union(left).distinct(2));
        found.dataset("subtract of pairs", RECORDS, left.subtract(pairs(9, 13, 2)));
        found.dataset("subtract of pairs into 2", RECORDS, left.subtract(pairs(9, 13, 2), 2));
        found.dataset("intersection of pairs", RECORDS, left.intersection(pairs(9, 13, 6)));
        found.dataset("sample of pairs", ORDER, left.sample(false, 1, 7));
        found.dataset("coalesce of pairs", ORDER, left.coalesce(3));
        found.dataset("coalesce of pairs with a shuffle", RECORDS, left.coalesce(6, true));
        found.dataset("repartition of pairs", RECORDS, left.repartition(2));
        found.dataset("cache of pairs", ORDER, left.mapValues(value -> -value).cache());
    }

    private void placed(String name, Rdd<?>... datasets) {
        for (int i = 0; i < datasets.length; i++) {
            found.dataset(name + " " + i, PLACEMENT, datasets[i]);
        }
    }
}
