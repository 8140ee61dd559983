package dev.croupier.benchmarks;

import java.util.List;

/** The 22 queries of TPC-H at scale factor 10, where the start of a process no longer counts. */
final class LargeTpchSection implements Section {
    private static final String WORK = "TPC-H at scale factor 10, in 4Gi";

    @Override
    public String name() {
        return "tpch10";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        Settings tenfold = new Settings(settings.checkout(), settings.data(), 10 * settings.scale(), settings.rounds());
        Contest contest = new Contest(settings, new Datasets(tenfold).tables(Jobs.TPCH), Jobs.TPCH);
        contest.manyQueries("--memory=4Gi");
        contest.comet();
        List<Timing> timings = contest.timings().stream()
                .map(timing -> new Timing(timing.work() + ", scale 10", timing.seconds()))
                .toList();
        return new Result(
                List.of(
                        Target.meanSpeedup(WORK, Peer.WARM_SPARK, 4, timings),
                        Target.meanSpeedup(WORK, Peer.WARM_COMET, 2, timings),
                        Target.meanSlowdown(WORK, Peer.DUCKDB, 1.5, timings)),
                timings,
                "");
    }
}
