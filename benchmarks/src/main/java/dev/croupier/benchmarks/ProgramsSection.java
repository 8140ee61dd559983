package dev.croupier.benchmarks;

import java.util.List;

/** The same Java programs on Croupier's API and on Spark's RDDs. */
final class ProgramsSection implements Section {
    @Override
    public String name() {
        return "programs";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        Contest contest = new Contest(settings, new Datasets(settings).tables(Jobs.PROGRAMS), Jobs.PROGRAMS);
        contest.croupier();
        contest.sparkPrograms();
        List<Timing> timings = contest.timings();
        List<Target> targets = timings.stream()
                .map(timing ->
                        Target.atLeast(timing.work(), "warm Spark ÷ Croupier", 1.5, timing.ratio(Peer.WARM_SPARK)))
                .toList();
        return new Result(targets, timings, "");
    }
}
