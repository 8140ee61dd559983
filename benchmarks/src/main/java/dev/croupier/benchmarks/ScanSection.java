package dev.croupier.benchmarks;

import java.util.List;

/** The processor time that it takes to read CSV and JSON Lines. */
final class ScanSection implements Section {
    @Override
    public String name() {
        return "scan";
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        Contest contest = new Contest(settings, new Datasets(settings).tables(Jobs.SCANS), Jobs.SCANS);
        contest.processorTimes();
        List<Timing> timings = contest.timings();
        List<Target> targets = timings.stream()
                .map(timing -> Target.atMost(
                        timing.work(), "Croupier ÷ DuckDB, in processor time", 1.3, 1 / timing.ratio(Peer.DUCKDB)))
                .toList();
        // Not among the result's timings, which the chart sets beside times on the clock.
        return new Result(targets, List.of(), Tables.timings(timings));
    }
}
