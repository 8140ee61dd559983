package dev.croupier.benchmarks;

import java.util.List;

/** The 99 queries of TPC-DS, four of which have two parts. */
final class TpcdsSection implements Section {
    @Override
    public String name() {
        return "tpcds";
    }

    /** A cold Spark for each would take an hour, and say nothing new. */
    @Override
    public Result measure(Settings settings) throws Exception {
        Contest contest = new Contest(settings, new Datasets(settings).tpcds(Jobs.TPCDS), Jobs.TPCDS);
        contest.manyQueries("--memory=2Gi");
        List<Timing> timings = contest.timings();
        return new Result(
                List.of(Target.meanSpeedup("The TPC-DS queries, in 2Gi", Peer.WARM_SPARK, 1.5, timings)),
                List.of(),
                Tables.timings(timings));
    }
}
