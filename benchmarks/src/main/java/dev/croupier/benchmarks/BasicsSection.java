package dev.croupier.benchmarks;

import java.util.List;

/** Word count, group, join and sort. */
final class BasicsSection implements Section {
    private static final String WORK = "Word count, group, join and sort";

    @Override
    public String name() {
        return "basics";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        List<Timing> timings = new Contest(settings, new Datasets(settings).tables(Jobs.BASICS), Jobs.BASICS).all();
        return new Result(
                List.of(
                        Target.meanSpeedup(WORK, Peer.COLD_SPARK, 10, timings),
                        Target.meanSpeedup(WORK, Peer.WARM_SPARK, 3, timings)),
                timings,
                "");
    }
}
