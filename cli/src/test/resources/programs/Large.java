package org.casino;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Program;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Puts ten times an executor's heap through one map task and one reduce task, and prints whether all came out. */
public final class Large implements Program {
    private static final int LENGTH = 1_000;

    @Override
    public void run(JobContext context, List<String> args) {
        long heap = context.parallelize(List.of(0), 1)
                .map(any -> Runtime.getRuntime().maxMemory())
                .collect()
                .get(0);
        int count = (int) (10 * heap / LENGTH / 2 + 1) * 2;
        // A prime that is larger than the count deals each number once, in no order.
        PairRdd<Integer, String> pairs = context.parallelize(List.of(0), 1)
                .flatMap(any -> IntStream.range(0, count).iterator())
                .map(i -> (int) (i * 2_147_483_647L % count))
                .mapToPair(number -> Pair.of(number, text(number)));
        long right = switch (args.get(0)) {
            case "reduceByKey" ->
                2
                        * pairs.mapToPair(pair -> Pair.of(pair.key() / 2, pair.value()))
                                .reduceByKey((first, second) ->
                                        first.compareTo(second) < 0 ? first + second : second + first)
                                .filter(pair -> pair.value().equals(text(2 * pair.key()) + text(2 * pair.key() + 1)))
                                .count();
            // Half of the records have one key, whose group alone is five times the heap.
            case "groupByKey" ->
                pairs.mapToPair(pair -> Pair.of(keyOf(pair.key()), pair.value()))
                        .groupByKey()
                        .flatMapValues(Iterable::iterator)
                        .filter(pair -> pair.key() == keyOf(numberOf(pair.value())))
                        .count();
            case "join" ->
                pairs.join(pairs.mapValues(Large::numberOf))
                        .filter(pair -> pair.value().key().equals(text(pair.key()))
                                && pair.key().equals(pair.value().value()))
                        .count();
            case "sortByKey" ->
                pairs.mapToPair(pair -> Pair.of(pair.value(), pair.key()))
                        .sortByKey()
                        .zipWithIndex()
                        .filter(pair -> pair.value().intValue() == pair.key().value())
                        .count();
            default ->
                context.parallelize(List.of(), 400)
                        .mapPartitions(any -> List.of(noise()).iterator())
                        .collect()
                        .size();
        };
        System.out.println(right == count ? "right" : right + " of " + count);
    }

    private static int keyOf(int number) {
        return number % 2 == 0 ? 0 : number / 8;
    }

    private static String text(int number) {
        return Integer.toString(100_000_000 + number) + "x".repeat(LENGTH - 9);
    }

    private static int numberOf(String text) {
        return Integer.parseInt(text, 0, 9, 10) - 100_000_000;
    }

    private static byte[] noise() {
        byte[] bytes = new byte[4 << 20];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
