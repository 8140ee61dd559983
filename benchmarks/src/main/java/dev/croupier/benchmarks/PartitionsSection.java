package dev.croupier.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a partition costs before it has a row: the same work in few partitions and in many. */
final class PartitionsSection implements Section {
    private static final double MOST_GROWTH = 1.5;

    /** The processor time of a job, and the time of a task of its first stage. */
    private record Cost(double processorSeconds, double mapSeconds) {}

    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        BenchmarkJob group = Jobs.named("group");
        Path tables = new Datasets(settings).tables(List.of(group));
        Path output = group.outputIn(settings.data().resolve("results"));
        Referee referee = new Referee();
        List<Double> groups = new ArrayList<>();
        for (int partitions : List.of(8, 2_000)) {
            groups.add(run(settings, tables, "group", partitions).processorSeconds());
            referee.check(group, Peer.CROUPIER, output);
        }
        double few = run(settings, tables, "repartition", 4).mapSeconds();
        double many = run(settings, tables, "repartition", 10_000).mapSeconds();
        return new Result(
                List.of(
                        Target.atMost(
                                "Group in 2,000 partitions",
                                "processor time ÷ that in 8",
                                MOST_GROWTH,
                                groups.get(1) / groups.get(0)),
                        Target.atMost("A map into 10,000 buckets", "its time ÷ that into 4", MOST_GROWTH, many / few)),
                List.of(),
                String.format(
                        Locale.ROOT,
                        "| Seconds | Few | Many |%n|---|---|---|%n| Group, processor time | %s | %s |%n| A map task | %s | %s |%n",
                        Tables.number(groups.get(0)),
                        Tables.number(groups.get(1)),
                        Tables.number(few),
                        Tables.number(many)));
    }

    private static Cost run(Settings settings, Path tables, String name, int partitions)
            throws IOException, InterruptedException {
        Path results = Folders.empty(settings.data().resolve("results"));
        String job = Files.readString(settings.checkout().resolve("benchmarks/" + name + ".yaml"));
        Path file =
                Files.writeString(results.resolve("job.yaml"), job + "  shuffle: {partitions: " + partitions + "}\n");
        Path status = results.resolve("status.json");
        double seconds = new Command(List.of(
                        settings.checkout().resolve("croupier").toString(),
                        "run",
                        file.toString(),
                        "--volume=tables=" + tables,
                        "--volume=results=" + results,
                        "--status=" + status))
                .processorSeconds(results.resolve("log"));
        return new Cost(
                seconds,
                new ObjectMapper()
                                .readTree(status.toFile())
                                .requiredAt("/stages/0/medianTaskMillis")
                                .asDouble()
                        / 1e3);
    }
}
