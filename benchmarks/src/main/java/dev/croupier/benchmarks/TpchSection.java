package dev.croupier.benchmarks;

import static java.util.Comparator.comparingDouble;

import java.util.Collections;
import java.util.List;

/** The 22 queries of TPC-H. */
final class TpchSection implements Section {
    private static final String WORK = "The 22 TPC-H queries";

    @Override
    public String name() {
        return "tpch";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        List<Timing> timings = new Contest(settings, new Datasets(settings).tables(Jobs.TPCH), Jobs.TPCH).all();
        Timing worst = Collections.min(timings, comparingDouble(timing -> timing.ratio(Peer.COLD_SPARK)));
        return new Result(
                List.of(
                        Target.meanSpeedup(WORK, Peer.WARM_SPARK, 2, timings),
                        Target.atLeast(
                                WORK,
                                "cold Spark ÷ Croupier, the least (" + worst.work() + ")",
                                1,
                                worst.ratio(Peer.COLD_SPARK))),
                timings,
                "");
    }
}
