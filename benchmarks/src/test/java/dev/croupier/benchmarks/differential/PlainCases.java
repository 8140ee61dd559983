package dev.croupier.benchmarks.differential;

import static dev.croupier.benchmarks.differential.Defined.ORDER;
import static dev.croupier.benchmarks.differential.Defined.PLACEMENT;
import static dev.croupier.benchmarks.differential.Defined.RECORDS;

import dev.croupier.api.Broadcast;
import dev.croupier.api.Function2;
import dev.croupier.api.JobContext;
import dev.croupier.api.LongAccumulator;
import dev.croupier.api.Pair;
import dev.croupier.api.Rdd;
import dev.croupier.api.WriteMode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Each method of {@link JobContext} and {@link Rdd}. */
final class PlainCases {
    static final Comparator<Integer> DOWN = (Comparator<Integer> & Serializable) (a, b) -> b.compareTo(a);

    private final JobContext context;
    private final Findings found;
    private final Rdd<Integer> numbers;
    private final Rdd<Integer> others;
    private final Rdd<Integer> none;

    PlainCases(JobContext context, Findings found) {
        this.context = context;
        this.found = found;
        numbers = context.parallelize(
                IntStream.range(0, 23).mapToObj(n -> n * 7 % 17 - 3).toList(), 5);
        others = context.parallelize(List.of(1, 1, 4, -2, 40), 7);
        none = context.parallelize(List.of(), 3);
    }

    /** Reads {@code texts} inside the folder, and writes beside it. */
    void run(String folder) {
        files(folder);
        sources();
        narrow();
        shuffles();
        samples();
        actions();
    }

    private void files(String folder) {
        for (String file : List.of("plain.txt", "mixed-ends.txt", "empty.txt", "packed.txt.gz")) {
            for (int splits : List.of(1, 2, 3, 7, 40)) {
                found.dataset(file + " in " + splits, ORDER, context.textFile(folder + "/texts/" + file, splits));
            }
        }

        found.dataset("textFile", ORDER, context.textFile(folder + "/texts/plain.txt"));
        found.dataset("textFile of a folder", RECORDS, context.textFile(folder + "/texts", 6));
        found.dataset("textFile of a glob", RECORDS, context.textFile(folder + "/texts/*.txt", 1));
        found.dataset(
                "textFile of two",
                ORDER,
                context.textFile(folder + "/texts/plain.txt," + folder + "/texts/mixed-ends.txt", 3));
        // Spark gives a file's URI, and packs files into partitions by their place on disk.
        for (var files :
                List.of(context.wholeTextFiles(folder + "/texts"), context.wholeTextFiles(folder + "/texts", 3))) {
            found.value(
                    "wholeTextFiles " + found.texts().size(),
                    RECORDS.of(files.filter(file -> !file.value().isEmpty())
                            .mapToPair(file -> Pair.of(file.key().replaceAll(".*/texts/", ""), file.value()))));
        }
        numbers.keyBy(n -> n % 2 == 0 ? "é" : null).saveAsTextFile(folder + "/saved");
        others.saveAsTextFile(folder + "/replaced", WriteMode.OVERWRITE);
    }

    @SuppressWarnings("unchecked")
    private void sources() {
        found.dataset("parallelize", ORDER, context.parallelize(Arrays.asList("a", null, "c")));
        found.dataset("parallelize in slices", ORDER, numbers);
        found.dataset("parallelize in more slices than records", ORDER, others);
        found.dataset("parallelize nothing", ORDER, none);
        found.dataset("union of a list", ORDER, context.union(List.of(numbers, none, others)));
        found.dataset("union of several", ORDER, context.union(others, numbers, others));

        Broadcast<String> suffix = context.broadcast("!");
        found.dataset("broadcast", ORDER, numbers.map(n -> n + suffix.value()));
        LongAccumulator sum = context.longAccumulator();
        LongAccumulator calls = context.longAccumulator("calls");
        sum.add(1000);
        numbers.foreachPartition(records -> records.forEachRemaining(n -> sum.add(n)));
        others.foreach(n -> sum.add(100L * n));
        Rdd<Integer> counted = numbers.filter(n -> {
            calls.add(1);
            return true;
        });
        Rdd<Integer> shuffled = counted.distinct();
        found.value(
                "accumulators",
                List.of(
                        sum.value(),
                        counted.count(),
                        counted.count(),
                        calls.value(),
                        shuffled.count(),
                        shuffled.count(),
                        calls.value()));
        counted.cache();
        found.value("accumulators and cache", List.of(counted.count(), counted.count(), calls.value()));
    }

    private void narrow() {
        found.dataset("map", ORDER, numbers.map(n -> n > 9 ? null : n * 2));
        found.dataset(
                "flatMap",
                ORDER,
                numbers.flatMap(n -> Collections.nCopies(Math.floorMod(n, 3), n).iterator()));
        found.dataset("filter", ORDER, numbers.filter(n -> n % 3 == 0));
        found.dataset(
                "mapPartitions",
                ORDER,
                others.mapPartitions(records -> List.of(records.hasNext()).iterator()));
        found.dataset("mapPartitions preserving", ORDER, numbers.mapPartitions(records -> records, true));
        Function2<Integer, Iterator<Integer>, Iterator<String>> first = (index, records) ->
                List.of(index + ":" + (records.hasNext() ? records.next() : "")).iterator();
        found.dataset("mapPartitionsWithIndex", ORDER, others.mapPartitionsWithIndex(first));
        found.dataset("mapPartitionsWithIndex preserving", ORDER, numbers.mapPartitionsWithIndex(first, true));
        found.dataset("mapToPair", ORDER, numbers.mapToPair(n -> Pair.of(n % 4, "v" + n)));
        found.dataset(
                "flatMapToPair",
                ORDER,
                numbers.flatMapToPair(
                        n -> List.of(Pair.of(n, 1), Pair.of(-n, 2)).iterator()));
        found.dataset("keyBy", ORDER, numbers.keyBy(n -> n % 4));
        found.dataset("union", ORDER, numbers.union(others));
        for (int partitions : List.of(1, 2, 3, 5, 9)) {
            found.dataset("coalesce to " + partitions, ORDER, numbers.coalesce(partitions));
        }
        found.dataset("coalesce with no shuffle", ORDER, others.coalesce(4, false));
        found.dataset("zipWithIndex", ORDER, others.union(numbers).zipWithIndex());
        found.dataset("pipe", ORDER, numbers.pipe("tr 0-9 a-j"));
        found.dataset("pipe of a list", ORDER, others.pipe(List.of("sh", "-c", "wc -l | tr -d ' '")));
        found.dataset(
                "pipe with variables",
                ORDER,
                none.pipe(List.of("sh", "-c", "printf %s \"$GAME\""), Map.of("GAME", "faro")));
        found.dataset("cache", ORDER, numbers.map(n -> n + 1).cache());
    }

    private void shuffles() {
        found.dataset("groupBy", PLACEMENT, numbers.groupBy(n -> "k" + n % 4));
        found.dataset("groupBy into 2", PLACEMENT, numbers.groupBy(n -> n * 3_000_000_000L, 2));
        found.dataset("distinct", PLACEMENT, numbers.distinct());
        found.dataset(
                "distinct into 2", PLACEMENT, numbers.map(n -> n > 9 ? null : n).distinct(2));
        found.dataset("subtract", PLACEMENT, numbers.subtract(others));
        found.dataset("subtract into 2", PLACEMENT, numbers.subtract(others, 2));
        found.dataset("intersection", PLACEMENT, numbers.intersection(others));
        found.dataset("repartition", RECORDS, numbers.repartition(4));
        found.dataset("coalesce with a shuffle", RECORDS, numbers.coalesce(8, true));
        found.value("sortBy", numbers.sortBy(n -> n, true, 3).collect());
        found.value("sortBy descending", numbers.sortBy(n -> "" + n, false, 2).collect());
        found.value("sortBy of nothing", none.sortBy(n -> n, true, 3).collect());
        found.dataset("sortBy into 1", ORDER, numbers.sortBy(n -> -n, true, 1));
        found.value(
                "toDebugString",
                PairCases.outline(numbers.distinct(2).union(others).repartition(3)));
    }

    /** Each bound is more than six standard deviations out. */
    private void samples() {
        Rdd<Integer> many =
                context.parallelize(IntStream.range(0, 10_000).boxed().toList(), 4);
        List<Integer> once = many.sample(false, 0.3, 1).collect();
        List<Integer> often = many.sample(true, 2, 1).collect();
        found.holds("a sample has its fraction", Math.abs(once.size() - 3000) < 300);
        found.holds(
                "a sample keeps order and repeats nothing",
                once.equals(once.stream().distinct().sorted().toList()));
        found.holds(
                "a seed decides a sample",
                once.equals(many.sample(false, 0.3, 1).collect()));
        found.holds(
                "another seed gives another",
                !once.equals(many.sample(false, 0.3, 2).collect()));
        found.holds("a sample with replacement has its fraction", Math.abs(often.size() - 20_000) < 900);
        found.holds(
                "it misses as many as Poisson says", Math.abs(Set.copyOf(often).size() - 8647) < 220);
        Rdd<Integer> unseeded = many.sample(false, 0.5);
        found.holds("a sample is the same each time", unseeded.collect().equals(unseeded.collect()));
        found.dataset("sample of all", ORDER, numbers.sample(false, 1));
        found.dataset("sample of none", ORDER, numbers.sample(true, 0));
    }

    private void actions() {
        found.value("count", List.of(numbers.count(), none.count()));
        found.value(
                "isEmpty",
                List.of(
                        others.isEmpty(),
                        none.isEmpty(),
                        numbers.filter(n -> n > 99).isEmpty()));
        found.value("collect", numbers.collect());
        found.value("first", List.of(numbers.first(), others.first()));
        found.value("take", List.of(numbers.take(0), numbers.take(3), numbers.take(12), others.take(99), none.take(1)));
        found.value("takeOrdered", List.of(numbers.takeOrdered(0), numbers.takeOrdered(4), others.takeOrdered(99)));
        found.value("takeOrdered by a comparator", numbers.takeOrdered(4, DOWN));
        found.value("reduce", List.of(numbers.reduce(Integer::sum), others.reduce(Math::max)));
        found.value("fold", List.of(numbers.fold(0, Integer::sum), none.fold(100, Integer::sum)));
        List<Integer> gathered =
                numbers.aggregate(new ArrayList<Integer>(List.of(99)), PairCases::add, PairCases::addAll);
        found.value("aggregate", Defined.text(gathered));
        found.value(
                "countByValue", Defined.text(numbers.map(n -> n > 9 ? null : n).countByValue()));
        found.refusal("first of nothing", none::first);
        found.refusal("reduce of nothing", () -> none.reduce(Integer::sum));
        found.refusal("coalesce to 0", () -> numbers.coalesce(0));
        found.refusal("a negative fraction", () -> numbers.sample(false, -1));
    }
}
