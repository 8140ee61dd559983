package dev.croupier.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The basic jobs at ten times the data, with little memory for Croupier. */
final class LargeSection implements Section {
    private static final String WORK = "The four at ten times the data, in 2 GiB";

    private record Growth(Timing small, Timing large) {
        double factor() {
            return large.median(Peer.CROUPIER) / small.median(Peer.CROUPIER);
        }

        String describe() {
            return "| %s | %s | %s× |\n"
                    .formatted(small.work(), Tables.number(small.median(Peer.CROUPIER)), Tables.number(factor()));
        }
    }

    @Override
    public String name() {
        return "large";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        Datasets datasets = new Datasets(settings);
        Contest small = new Contest(settings, datasets.tables(Jobs.BASICS), Jobs.BASICS);
        Contest large = new Contest(settings, datasets.tenfold(Jobs.BASICS), Jobs.BASICS);
        Map<BenchmarkJob, Integer> partitions = small.bestPartitions();
        partitions.replaceAll((job, count) -> count * Datasets.COPIES);
        small.croupier();
        large.croupier("--memory=2Gi");
        large.duckDb();
        large.coldSpark(partitions);

        List<Timing> timings = large.timings().stream()
                .map(timing -> new Timing(timing.work() + ", tenfold", timing.seconds()))
                .toList();
        List<Growth> growths = IntStream.range(0, timings.size())
                .mapToObj(job -> new Growth(small.timings().get(job), timings.get(job)))
                .toList();
        return new Result(
                List.of(
                        Target.meanSpeedup(WORK, Peer.COLD_SPARK, 2, timings),
                        Target.meanSlowdown(WORK, Peer.DUCKDB, 1.25, timings),
                        Target.atMost(
                                WORK,
                                "Croupier ÷ Croupier at a tenth, the most",
                                11.5,
                                growths.stream()
                                        .mapToDouble(Growth::factor)
                                        .max()
                                        .orElseThrow())),
                timings,
                "| Croupier in the same run | Seconds at a tenth, with default memory | Growth |\n|---|---|---|\n"
                        + growths.stream().map(Growth::describe).collect(Collectors.joining()));
    }
}
