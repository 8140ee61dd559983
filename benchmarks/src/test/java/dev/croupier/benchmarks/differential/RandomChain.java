package dev.croupier.benchmarks.differential;

import static dev.croupier.benchmarks.differential.Defined.KEY_ORDER;
import static dev.croupier.benchmarks.differential.Defined.ORDER;
import static dev.croupier.benchmarks.differential.Defined.PLACEMENT;
import static dev.croupier.benchmarks.differential.Defined.RECORDS;
import static dev.croupier.benchmarks.differential.Defined.SORTED_PLACEMENT;

import dev.croupier.api.HashPartitioner;
import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Partitioner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A seeded chain of transformations, whose other inputs are new datasets or earlier links of the chain. */
final class RandomChain {
    private static final int KINDS = 30;

    /**
     * A dataset, and what Spark defines of it.
     *
     * @param sorted whether a sort lies upstream. Spark's may then have fewer partitions than were asked for, which
     *     changes the choice of every default partitioner after it.
     */
    private record Link(String recipe, PairRdd<Integer, Integer> pairs, Defined defined, boolean sorted) {
        Link then(String name, PairRdd<Integer, Integer> next, Defined now) {
            return new Link(recipe + "." + name, next, now, sorted);
        }

        /** After a step that keeps records where they are, and keeps their keys. */
        Link keeping(String name, PairRdd<Integer, Integer> next) {
            return then(name, next, defined);
        }

        /** After a step that keeps records where they are, and changes their keys. */
        Link rekeyed(String name, PairRdd<Integer, Integer> next) {
            return then(name, next, defined == ORDER ? ORDER : isPlaced() ? PLACEMENT : RECORDS);
        }

        Link byKey(String name, PairRdd<Integer, Integer> next) {
            return then(name, next, sorted ? RECORDS : PLACEMENT);
        }

        /** To be called before the step that takes both. */
        Link with(Link other) {
            return new Link(recipe + "+{" + other.recipe + "}", pairs, defined, sorted || other.sorted);
        }

        Link sort(String name, PairRdd<Integer, Integer> next) {
            return new Link(recipe + "." + name, next, KEY_ORDER, true);
        }

        boolean isPlaced() {
            return defined.compareTo(PLACEMENT) >= 0;
        }
    }

    private final JobContext context;
    private final SplittableRandom random;
    private final List<Link> links = new ArrayList<>();

    private RandomChain(JobContext context, long seed) {
        this.context = context;
        random = new SplittableRandom(seed);
    }

    static void run(JobContext context, long seed, Findings found) {
        RandomChain chain = new RandomChain(context, seed);
        Link link = chain.source();
        for (int steps = chain.random.nextInt(2, 8); steps > 0; steps--) {
            chain.links.add(link);
            link = chain.extend(link);
        }
        String shape = link.sorted() ? "" : Defined.shape(link.pairs()) + ": ";
        String name = "seed " + seed + ": " + link.recipe();
        found.value(name, shape + link.defined().of(link.pairs()));
        if (link.defined() == ORDER) {
            found.value(name + ".take", link.pairs().take(chain.random.nextInt(30)));
        } else if (seed % 4 == 0) {
            found.value(name + ".countByKey", Defined.text(link.pairs().countByKey()));
        }
    }

    private Link source() {
        int keys = random.nextInt(3, 30);
        List<Pair<Integer, Integer>> pairs = Stream.generate(() -> Pair.of(random.nextInt(-2, keys), random.nextInt(6)))
                .limit(random.nextInt(12) == 0 ? 0 : random.nextInt(50))
                .toList();
        int slices = random.nextInt(1, 5);
        return new Link(pairs.size() + " in " + slices, context.parallelizePairs(pairs, slices), ORDER, false);
    }

    private Link extend(Link link) {
        PairRdd<Integer, Integer> pairs = link.pairs();
        int n = random.nextInt(1, 5);
        Partitioner by = random.nextBoolean() ? new HashPartitioner(n) : new Thirds(n);
        int kind = random.nextInt(KINDS);
        return switch (kind) {
            case 0 -> link.keeping("mapValues", pairs.mapValues(value -> value * 3 + n));
            case 1 -> link.keeping("filter", pairs.filter(pair -> (pair.key() + pair.value()) % (n + 1) != 0));
            case 2 ->
                link.keeping(
                        "flatMapValues",
                        pairs.flatMapValues(value -> Collections.nCopies(Math.floorMod(value, 3), value)
                                .iterator()));
            case 3 -> link.keeping("sample", pairs.sample(false, 1, n));
            case 4 -> link.keeping("cache", pairs.cache());
            case 5 -> link.rekeyed("mapToPair", pairs.mapToPair(pair -> Pair.of(pair.value() % 20, pair.key())));
            case 6 ->
                link.rekeyed(
                        "keyBy", pairs.map(pair -> pair.key() ^ pair.value()).keyBy(value -> value % 11));
            case 7 ->
                link.rekeyed(
                        "flatMapToPair",
                        pairs.flatMapToPair(
                                pair -> List.of(pair, Pair.of(-pair.key(), n)).iterator()));
            case 8 ->
                link.defined() == ORDER
                        ? link.rekeyed(
                                "zipWithIndex", pairs.keys().zipWithIndex().mapValues(Long::intValue))
                        : link.rekeyed(
                                "mapPartitions",
                                pairs.mapPartitions(records -> records).mapToPair(pair -> pair));
            case 9 -> link.byKey("reduceByKey", pairs.reduceByKey(Integer::sum));
            case 10 -> link.byKey("foldByKey " + by, pairs.foldByKey(0, by, Integer::sum));
            case 11 ->
                link.byKey(
                        "aggregateByKey " + n,
                        pairs.aggregateByKey(0, n, (sum, value) -> sum + value * value, Integer::sum));
            case 12 -> link.byKey("groupByKey", digest(pairs.groupByKey()));
            case 13 -> link.byKey("partitionBy " + by, pairs.partitionBy(by));
            case 14 -> link.then("sortWithin " + by, pairs.repartitionAndSortWithinPartitions(by), SORTED_PLACEMENT);
            case 15 -> link.then("distinct", pairs.distinct(), RECORDS);
            case 16 -> link.then("repartition " + n, pairs.repartition(n), RECORDS);
            // Spark chooses the partitions to join by where they are cached.
            case 17 -> link.then("coalesce " + n, pairs.coalesce(n), RECORDS);
            case 18 -> link.sort("sortByKey " + n, pairs.sortByKey(random.nextBoolean(), n));
            case 19 ->
                link.sort(
                        "sortBy " + n,
                        pairs.values().sortBy(value -> value, false, n).keyBy(value -> value));
            default ->
                combine(link, random.nextBoolean() ? source() : links.get(random.nextInt(links.size())), kind, by);
        };
    }

    private static Link combine(Link first, Link second, int kind, Partitioner by) {
        Link both = first.with(second);
        PairRdd<Integer, Integer> left = first.pairs();
        PairRdd<Integer, Integer> right = second.pairs();
        // Joins multiply records, so one side of most has each key once.
        PairRdd<Integer, Integer> unique = right.reduceByKey(Math::max);
        return switch (kind) {
            case 20, 21 ->
                both.then(
                        "union",
                        left.union(right),
                        first.defined() == ORDER && second.defined() == ORDER
                                ? ORDER
                                : first.isPlaced() && second.isPlaced() && !both.sorted() ? PLACEMENT : RECORDS);
            case 22 -> both.byKey("join", digest(left.join(right).distinct(2)).reduceByKey(Integer::sum));
            case 23 -> both.byKey("leftOuterJoin", digest(left.leftOuterJoin(unique)));
            case 24 -> both.byKey("rightOuterJoin " + by, digest(unique.rightOuterJoin(left, by)));
            case 25 -> both.byKey("fullOuterJoin", digest(left.fullOuterJoin(unique)));
            case 26 -> both.byKey("cogroup", digest(left.cogroup(right)));
            case 27 -> both.byKey("subtractByKey", left.subtractByKey(right.filter(pair -> pair.key() % 2 == 0)));
            case 28 -> both.then("subtract", left.subtract(right.filter(pair -> pair.value() % 2 == 0)), RECORDS);
            default ->
                both.then(
                        "intersection",
                        left.mapValues(value -> value % 2).intersection(right.mapValues(value -> value % 2)),
                        RECORDS);
        };
    }

    private static <V> PairRdd<Integer, Integer> digest(PairRdd<Integer, V> pairs) {
        return pairs.mapValues(value -> Math.floorMod(Defined.text(value).hashCode(), 1009));
    }
}
