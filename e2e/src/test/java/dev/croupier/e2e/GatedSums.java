package dev.croupier.e2e;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sums the numbers up to a bound by their last digit, in three stages of three tasks. Each task signs a trace as it
 * starts, and each stage's last task then waits at a gate, as does the driver once the output is published. So a test
 * knows just what is finished when it strikes. The arguments are a folder of the volume {@code data}, and the bound.
 */
public final class GatedSums implements Program {
    static final int TASKS = 3;

    @Override
    public void run(JobContext context, List<String> args) throws Exception {
        String folder = args.get(0);
        List<Integer> numbers =
                IntStream.rangeClosed(1, Integer.parseInt(args.get(1))).boxed().toList();
        context.parallelize(numbers, TASKS)
                .mapPartitionsWithIndex((index, records) -> task(folder, "map", index, records))
                .mapToPair(number -> Pair.of(number % 100, number))
                .reduceByKey(Integer::sum, TASKS)
                .mapPartitionsWithIndex((index, records) -> task(folder, "fold", index, records))
                .mapToPair(sum -> Pair.of(sum.key() % 10, sum.value()))
                .reduceByKey(Integer::sum, TASKS)
                .mapPartitionsWithIndex((index, records) -> task(folder, "write", index, records))
                .map(sum -> (char) ('a' + sum.key()) + "," + sum.value())
                .saveAsTextFile("data/sums");
        sign(folder, "published");
        awaitGate(folder, "published");
    }

    private static <T> Iterator<T> task(String folder, String stage, int index, Iterator<T> records)
            throws IOException, InterruptedException {
        boolean last = index == TASKS - 1;
        sign(folder, last ? stage : stage + "-" + index);
        if (last) {
            awaitGate(folder, stage);
        }
        return records;
    }

    private static void sign(String folder, String name) throws IOException {
        Files.writeString(Path.of("/volumes/data", folder, "trace"), name + "\n", StandardOpenOption.APPEND);
    }

    private static void awaitGate(String folder, String gate) throws InterruptedException {
        while (!Files.exists(Path.of("/volumes/data", folder, gate))) {
            Thread.sleep(100);
        }
    }
}
