package dev.croupier.benchmarks;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.croupier.benchmarks.BenchmarkJob.Query;
import dev.croupier.benchmarks.SparkProcess.Run;
import dev.croupier.benchmarks.SparkProcess.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times peers on some jobs, one process at a time. A time counts only once its output has been checked. */
final class Contest {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final List<Integer> PARTITION_TRIALS = List.of(16 * CORES, 4 * CORES, CORES);

    /** A process this short is noisy and cheap, so it gets more rounds. */
    private static final double SHORT_SECONDS = 10;

    private static final int SHORT_ROUNDS = 3;

    private interface Measurement {
        double seconds(BenchmarkJob job, Path log) throws IOException, InterruptedException;
    }

    private final Settings settings;
    private final Path tables;
    private final List<BenchmarkJob> jobs;
    private final Path results;
    private final PeerCommands launcher;
    private final Referee referee = new Referee();
    private final Map<BenchmarkJob, Map<Peer, List<Double>>> seconds = new LinkedHashMap<>();
    private int shortRounds = SHORT_ROUNDS;

    Contest(Settings settings, Path tables, List<BenchmarkJob> jobs) {
        this.settings = settings;
        this.tables = tables;
        this.jobs = jobs;
        results = settings.data().resolve("results");
        launcher = new PeerCommands(settings.checkout(), tables, results);
    }

    /** Runs the queries on all four peers. */
    List<Timing> all() throws IOException, InterruptedException, SQLException {
        croupier();
        duckDb();
        warm(Peer.WARM_SPARK, SparkBuild.plain(), PARTITION_TRIALS);
        coldSpark(bestPartitions());
        return timings();
    }

    /** For so many queries that their number evens out the noise: no extra rounds, and one trial less for Spark. */
    void manyQueries(String... options) throws IOException, InterruptedException, SQLException {
        shortRounds = 1;
        croupier(options);
        duckDb();
        warm(Peer.WARM_SPARK, SparkBuild.plain(), PARTITION_TRIALS.subList(1, PARTITION_TRIALS.size()));
    }

    void croupier(String... options) throws IOException, InterruptedException, SQLException {
        timeProcesses(
                Peer.CROUPIER,
                (job, log) -> launcher.croupier(job, List.of(options)).run(log));
    }

    void comet() throws IOException, InterruptedException, SQLException {
        warm(Peer.WARM_COMET, SparkBuild.comet(settings), PARTITION_TRIALS.subList(1, PARTITION_TRIALS.size()));
    }

    void duckDb() throws IOException, InterruptedException, SQLException {
        timeProcesses(Peer.DUCKDB, (job, log) -> launcher.duckDb((Query) job).run(log));
    }

    /** Runs the queries on Croupier and DuckDB, and takes the time of the processors for that of the clock. */
    void processorTimes() throws IOException, InterruptedException, SQLException {
        timeProcesses(
                Peer.CROUPIER, (job, log) -> launcher.croupier(job, List.of()).processorSeconds(log));
        timeProcesses(Peer.DUCKDB, (job, log) -> launcher.duckDb((Query) job).processorSeconds(log));
    }

    void coldSpark(Map<BenchmarkJob, Integer> partitions) throws IOException, InterruptedException, SQLException {
        for (int round = 0; round < settings.rounds(); round++) {
            for (BenchmarkJob job : jobs) {
                Session session = spark(SparkBuild.plain(), List.of(requireNonNull(partitions.get(job))), List.of(job));
                accept(job, Peer.COLD_SPARK, session.runs().get(0).output(), session.seconds());
            }
        }
        Folders.empty(results);
    }

    /** One process runs a program twice. The second run is the warm time, and all the rest is the cold time. */
    void sparkPrograms() throws IOException, InterruptedException, SQLException {
        for (int round = 0; round < settings.rounds(); round++) {
            for (BenchmarkJob job : jobs) {
                Session session = spark(SparkBuild.plain(), List.of(CORES, CORES), List.of(job));
                Run second = session.runs().get(1);
                accept(job, Peer.COLD_SPARK, session.runs().get(0).output(), session.seconds() - second.seconds());
                accept(job, Peer.WARM_SPARK, second.output(), second.seconds());
            }
        }
        Folders.empty(results);
    }

    /** The counts with which warm Spark was last fastest on these tables. Runs it if it has not run. */
    Map<BenchmarkJob, Integer> bestPartitions() throws IOException, InterruptedException, SQLException {
        if (!jobs.stream().map(this::partitionsFile).allMatch(Files::exists)) {
            warm(Peer.WARM_SPARK, SparkBuild.plain(), PARTITION_TRIALS);
        }
        Map<BenchmarkJob, Integer> best = new LinkedHashMap<>();
        for (BenchmarkJob job : jobs) {
            best.put(job, Integer.valueOf(Files.readString(partitionsFile(job))));
        }
        return best;
    }

    List<Timing> timings() {
        return jobs.stream().map(job -> new Timing(job.title(), seconds(job))).toList();
    }

    /** A job's warm time is its best in a session that passes over all jobs once for each count of partitions. */
    private void warm(Peer peer, SparkBuild build, List<Integer> trials)
            throws IOException, InterruptedException, SQLException {
        for (int round = 0; round < settings.rounds(); round++) {
            List<Run> runs = spark(build, trials, jobs).runs();
            for (BenchmarkJob job : jobs) {
                Run best = runs.stream()
                        .filter(run -> run.job().equals(job))
                        .min(comparingDouble(Run::seconds))
                        .orElseThrow();
                accept(job, peer, best.output(), best.seconds());
                if (peer == Peer.WARM_SPARK) {
                    Files.createDirectories(partitionsFile(job).getParent());
                    Files.writeString(partitionsFile(job), String.valueOf(best.partitions()));
                }
            }
        }
    }

    private Session spark(SparkBuild build, List<Integer> passes, List<BenchmarkJob> some)
            throws IOException, InterruptedException {
        return SparkProcess.run(build, tables, Folders.empty(results), passes, some);
    }

    private void timeProcesses(Peer peer, Measurement measurement)
            throws IOException, InterruptedException, SQLException {
        for (BenchmarkJob job : jobs) {
            int rounds = settings.rounds();
            for (int round = 0; round < rounds; round++) {
                Folders.empty(results);
                double taken = measurement.seconds(job, results.resolve("log"));
                accept(job, peer, job.outputIn(results), taken);
                if (taken < SHORT_SECONDS) {
                    rounds = Math.max(rounds, shortRounds);
                }
            }
        }
        Folders.empty(results);
    }

    private void accept(BenchmarkJob job, Peer peer, Path output, double taken) throws SQLException {
        referee.check(job, peer, output);
        seconds(job).computeIfAbsent(peer, first -> new ArrayList<>()).add(taken);
        System.err.println(job.title() + ": " + peer.title() + " took " + Tables.number(taken) + " s");
    }

    private Map<Peer, List<Double>> seconds(BenchmarkJob job) {
        return seconds.computeIfAbsent(job, first -> new EnumMap<>(Peer.class));
    }

    private Path partitionsFile(BenchmarkJob job) {
        return job.outputIn(tables.resolve("_spark-partitions"));
    }
}
