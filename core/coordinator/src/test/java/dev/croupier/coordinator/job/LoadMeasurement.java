package dev.croupier.coordinator.job;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * What {@code benchmarks/run scheduler} runs, in a JVM with a small heap. It is given a file, a number of rounds, and the
 * jobs, maps, reducers and executors of a {@link Load} and of one that is a tenth of it. It writes a line for each of the two: the
 * processor's microseconds for a task, and the MiB that are live when the last job has ended.
 */
public final class LoadMeasurement {

    private LoadMeasurement() {}

    public static void main(String[] args) throws IOException {
        int[] numbers = Arrays.stream(args).skip(1).mapToInt(Integer::parseInt).toArray();
        List<Load.Size> sizes = List.of(
                new Load.Size(numbers[1], numbers[2], numbers[3], numbers[4]),
                new Load.Size(numbers[5], numbers[6], numbers[7], numbers[8]));
        // This also warms the JVM.
        double[] live = {liveMebibytes(sizes.get(0)), liveMebibytes(sizes.get(1))};
        double[] micros = {Double.MAX_VALUE, Double.MAX_VALUE};
        for (int round = 0; round < numbers[0]; round++) {
            for (int i = 0; i < micros.length; i++) {
                micros[i] = Math.min(
                        micros[i], microsForEachTask(sizes.get(i), sizes.get(0).allTasks()));
            }
        }
        Files.write(Path.of(args[0]), List.of(micros[0] + " " + live[0], micros[1] + " " + live[1]));
    }

    /** Repeats a small load, so that both take about as long.  */
    private static double microsForEachTask(Load.Size size, long leastTasks) throws IOException {
        System.gc();
        double start = busyMicros();
        long tasks = 0;
        for (; tasks < leastTasks; tasks += size.allTasks()) {
            new Load(size).run();
        }
        return (busyMicros() - start) / tasks;
    }

    /** Those of this thread and of the collector, but not of the compiler. */
    private static double busyMicros() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e3
                + 1e3
                        * ManagementFactory.getGarbageCollectorMXBeans().stream()
                                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                                .sum();
    }

    private static double liveMebibytes(Load.Size size) throws IOException {
        Load load = new Load(size);
        try {
            load.run();
            System.gc();
            return (double) ManagementFactory.getMemoryMXBean()
                            .getHeapMemoryUsage()
                            .getUsed()
                    / (1 << 20);
        } finally {
            Reference.reachabilityFence(load);
        }
    }
}
