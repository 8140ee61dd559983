package dev.croupier.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The coordinator alone, under simulated pods. The simulation is among the coordinator's tests, and gets a JVM of its own. */
final class SchedulerSection implements Section {
    private static final String MEASUREMENT = "dev.croupier.coordinator.job.LoadMeasurement";
    private static final int HEAP_MIB = 512;
    private static final double MOST_GROWTH = 1.5;

    private static final int LEAST_ROUNDS = 3;

    private record Load(int jobs, int maps, int reducers, int executors) {
        Stream<Integer> arguments() {
            return Stream.of(jobs, maps, reducers, executors);
        }

        String describe() {
            String job =
                    String.format(Locale.ROOT, "%,d maps by %,d reducers on %,d executors", maps, reducers, executors);
            return jobs == 1 ? job : jobs + " jobs at once, each of " + job;
        }
    }

    private record Cost(Load load, double micros, double liveMebibytes) {
        static Cost parse(Load load, String line) {
            String[] figures = line.split(" ", -1);
            return new Cost(load, Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
        }

        String row() {
            return String.format(Locale.ROOT, "| %s | %.0f | %.0f |\n", load.describe(), micros, liveMebibytes);
        }
    }

    @Override
    public String name() {
        return "scheduler";
    }

    @Override
    public Result measure(Settings settings) throws IOException, InterruptedException {
        String pom = settings.checkout().resolve("pom.xml").toString();
        new Command(List.of("mvn", "-B", "-q", "-f", pom, "-Dquick", "-pl", "core/coordinator", "-am", "test-compile"))
                .run(settings.data().resolve("scheduler.log"));
        int executors = (int) Math.min(100, Math.ceil(100 * settings.scale()));
        int jobs = (int) Math.ceil(50 * settings.scale());
        List<Target> targets = new ArrayList<>();
        StringBuilder table = new StringBuilder(
                "| Load | Processor time for a task (µs) | Live heap at the end (MiB) |\n|---|---:|---:|\n");
        for (List<Load> loads : List.of(
                List.of(
                        new Load(1, 9900 * executors, 100 * executors, 10 * executors),
                        new Load(1, 990 * executors, 10 * executors, executors)),
                List.of(new Load(10 * jobs, 20, 20, 4), new Load(jobs, 20, 20, 4)))) {
            System.err.println("Simulating " + loads.get(0).describe());
            List<String> lines = simulate(settings, loads);
            Cost whole = Cost.parse(loads.get(0), lines.get(0));
            Cost tenth = Cost.parse(loads.get(1), lines.get(1));
            table.append(whole.row()).append(tenth.row());
            targets.add(Target.atMost(
                    "The scheduler in a heap of " + HEAP_MIB + " MiB: "
                            + whole.load().describe(),
                    "a task's cost ÷ that at a tenth of the size",
                    MOST_GROWTH,
                    whole.micros() / tenth.micros()));
        }
        return new Result(targets, List.of(), table.toString());
    }

    private static List<String> simulate(Settings settings, List<Load> loads) throws IOException, InterruptedException {
        Path figures = settings.data().resolve("scheduler.txt");
        String classPath = settings.checkout().resolve("core/coordinator/target/test-classes")
                + File.pathSeparator
                + settings.checkout().resolve("cli/target/launcher/lib/*");
        List<String> arguments = new ArrayList<>(
                List.of(figures.toString(), Integer.toString(Math.max(LEAST_ROUNDS, settings.rounds()))));
        loads.stream().flatMap(Load::arguments).map(String::valueOf).forEach(arguments::add);
        // Without the third, a full collection leaves some garbage in place, which would count as live.
        Command.java(
                        List.of(
                                "-Xmx" + HEAP_MIB + "m",
                                "-XX:+UseSerialGC",
                                "-XX:MarkSweepAlwaysCompactCount=1",
                                "-cp",
                                classPath),
                        MEASUREMENT,
                        arguments)
                .run(settings.data().resolve("scheduler.log"));
        return Files.readAllLines(figures);
    }
}
