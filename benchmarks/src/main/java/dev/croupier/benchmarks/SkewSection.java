package dev.croupier.benchmarks;

import java.util.List;

/** A join with half its rows on one key, beside one of the same sizes with even keys. */
final class SkewSection implements Section {
    @Override
    public String name() {
        return "skew";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        List<BenchmarkJob> jobs = List.of(Jobs.EVEN_JOIN, Jobs.SKEWED_JOIN);
        Contest contest = new Contest(settings, new Datasets(settings).tables(jobs), jobs);
        contest.croupier();
        contest.duckDb();
        List<Timing> timings = contest.timings();
        double slowdown = timings.get(1).median(Peer.CROUPIER) / timings.get(0).median(Peer.CROUPIER);
        return new Result(
                List.of(Target.atMost("A join with half its rows on one key", "skewed ÷ even", 1.5, slowdown)),
                timings,
                "");
    }
}
