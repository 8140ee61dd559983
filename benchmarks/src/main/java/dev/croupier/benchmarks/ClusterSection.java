package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Jobs on the cluster of {@code e2e/cluster}: what pods cost, and Spark's Kubernetes scheduler as the peer. */
final class ClusterSection implements Section {
    private static final List<BenchmarkJob> JOBS = List.of(Jobs.named("wordcount"), Jobs.named("join"));
    private static final int LEAST_OWN_ROUNDS = 3;

    @Override
    public String name() {
        return "cluster";
    }

    @Override
    public boolean needsCluster() {
        return true;
    }

    @Override
    public Result measure(Settings settings) throws Exception {
        if (System.getenv("E2E_TEST_CLUSTER") == null) {
            throw new IllegalStateException("first run: e2e/cluster up && eval \"$(e2e/cluster env)\"");
        }
        Path tables = new Datasets(settings).tenfold(JOBS);
        Path results = settings.data().resolve("cluster-results");
        new Command(List.of(settings.checkout().resolve("e2e/cluster").toString(), "spark"))
                .run(settings.data().resolve("spark-image.log"));
        try (ClusterRuns runs = new ClusterRuns(settings.checkout(), tables, results)) {
            List<Double> starts = new ArrayList<>();
            List<Double> tinyJobs = new ArrayList<>();
            for (int round = 0; round < ownRounds(settings); round++) {
                starts.add(noted("an executor's start", runs.executorStart()));
                tinyJobs.add(noted("the tiny job", runs.croupier("cluster/tiny")));
                if (!runs.driverLog().matches("(?s).*\\bace\\W+3\\b.*")) {
                    throw new IllegalStateException("the tiny job printed " + runs.driverLog());
                }
            }
            Timing start = new Timing("An executor pod's start", Map.of(Peer.CROUPIER, starts));
            Timing tiny = new Timing("A tiny two-stage job on the cluster", Map.of(Peer.CROUPIER, tinyJobs));
            List<Timing> timings = new ArrayList<>(List.of(start, tiny));
            List<Target> targets = new ArrayList<>(List.of(Target.atMost(
                    tiny.work(),
                    "the job ÷ an executor pod's start",
                    4,
                    tiny.median(Peer.CROUPIER) / start.median(Peer.CROUPIER))));
            for (BenchmarkJob job : JOBS) {
                List<Double> reusing = new ArrayList<>();
                Timing timing = compare(job, runs, job.outputIn(results), settings, reusing);
                Timing reused = new Timing(timing.work() + ", reuse: true", Map.of(Peer.CROUPIER, reusing));
                timings.addAll(List.of(timing, reused));
                targets.add(Target.atLeast(timing.work(), "Spark ÷ Croupier", 3, timing.ratio(Peer.COLD_SPARK)));
                targets.add(Target.atMost(
                        timing.work(),
                        "the default ÷ `reuse: true`",
                        1.15,
                        timing.median(Peer.CROUPIER) / reused.median(Peer.CROUPIER)));
            }
            return new Result(targets, timings, "");
        }
    }

    /** Adds the times with {@code executors.reuse} to {@code reusing}. */
    private static Timing compare(
            BenchmarkJob job, ClusterRuns runs, Path output, Settings settings, List<Double> reusing)
            throws IOException, InterruptedException, SQLException {
        Referee referee = new Referee();
        List<Double> ours = new ArrayList<>();
        List<Double> sparks = new ArrayList<>();
        for (int round = 0; round < settings.rounds(); round++) {
            ours.add(noted(job.title(), runs.croupier(job.name())));
            referee.check(job, Peer.CROUPIER, output);
            reusing.add(noted(job.title() + " with reuse", runs.croupierReusing(job.name())));
            referee.check(job, Peer.CROUPIER, output);
            sparks.add(noted(job.title() + " on Spark", runs.spark(job)));
            referee.check(job, Peer.COLD_SPARK, output);
        }
        return new Timing(
                job.title() + ", tenfold, on the cluster", Map.of(Peer.CROUPIER, ours, Peer.COLD_SPARK, sparks));
    }

    private static int ownRounds(Settings settings) {
        return Math.max(LEAST_OWN_ROUNDS, settings.rounds());
    }

    private static double noted(String work, double seconds) {
        System.err.println(work + ": " + Tables.number(seconds) + " s");
        return seconds;
    }
}
