package dev.croupier.benchmarks;

import dev.croupier.benchmarks.BenchmarkJob.Program;
import dev.croupier.benchmarks.BenchmarkJob.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One session of Spark in a process of its own, which makes one or more passes over its jobs. */
public final class SparkProcess {
    private static final String SECONDS = "seconds";

    /** One job in one pass, timed inside the session. */
    record Run(BenchmarkJob job, int partitions, Path output, double seconds) {}

    /** The seconds of the whole process, and its runs in their order. */
    record Session(double seconds, List<Run> runs) {}

    private SparkProcess() {}

    /**
     * Starts it without the second JVM of {@code spark-submit}.
     *
     * @param passes the count of shuffle partitions in each pass. A program sets its own.
     * @param jobs all queries or all programs
     */
    static Session run(SparkBuild build, Path tables, Path results, List<Integer> passes, List<BenchmarkJob> jobs)
            throws IOException, InterruptedException {
        List<String> arguments = List.of(
                tables.toString(),
                results.toString(),
                String.join(",", passes.stream().map(String::valueOf).toList()),
                String.join(",", jobs.stream().map(BenchmarkJob::name).toList()));
        double seconds = build.command(SparkProcess.class, arguments).run(results.resolve("log"));
        List<String> lines = Files.readAllLines(results.resolve(SECONDS));
        List<Run> runs = new ArrayList<>();
        for (int pass = 0; pass < passes.size(); pass++) {
            for (BenchmarkJob job : jobs) {
                double inside = Double.parseDouble(lines.get(runs.size()));
                runs.add(new Run(job, passes.get(pass), output(results, pass, job), inside));
            }
        }
        return new Session(seconds, runs);
    }

    public static void main(String[] args) throws IOException {
        Path tables = Path.of(args[0]);
        Path results = Path.of(args[1]);
        List<String> passes = List.of(args[2].split(","));
        List<BenchmarkJob> jobs = Stream.of(args[3].split(",")).map(Jobs::named).toList();
        int cores = Runtime.getRuntime().availableProcessors();
        List<String> seconds = new ArrayList<>();
        try (JavaSparkContext context = jobs.get(0) instanceof Program
                ? LocalSpark.withKryo(cores)
                : new JavaSparkContext(withViews(LocalSpark.start(cores, results), tables, jobs))) {
            for (int pass = 0; pass < passes.size(); pass++) {
                for (BenchmarkJob job : jobs) {
                    long start = System.nanoTime();
                    if (job instanceof Program program) {
                        program.onSpark().run(context, tables, output(results, pass, job));
                    } else {
                        write((Query) job, passes.get(pass), output(results, pass, job));
                    }
                    seconds.add(String.valueOf((System.nanoTime() - start) / 1e9));
                    Files.write(results.resolve(SECONDS), seconds);
                }
            }
        }
    }

    static SparkContext withViews(SparkSession spark, Path tables, List<BenchmarkJob> jobs) {
        jobs.stream()
                .flatMap(job -> job.tables().stream())
                .distinct()
                .forEach(table -> spark.read()
                        .format(Datasets.isText(table) ? "text" : "parquet")
                        .load(tables.resolve(table).toString())
                        .createOrReplaceTempView(table));
        return spark.sparkContext();
    }

    static void write(Query query, String partitions, Path output) {
        SparkSession spark = SparkSession.active();
        spark.conf().set("spark.sql.shuffle.partitions", partitions);
        Dataset<Row> rows = spark.sql(query.sparkSql());
        // Comet turns itself off with no more than a warning.
        if (System.getProperty("spark.plugins") != null
                && !rows.queryExecution().executedPlan().toString().contains("Comet")) {
            throw new IllegalStateException("Comet has no part in " + query.title());
        }
        // Spark writes no two columns of one name.
        String[] numbered =
                IntStream.range(0, rows.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
        DataFrameWriter<Row> writer = (query.output() == OutputKind.TOP_ROWS ? rows.toDF(numbered) : rows).write();
        if (query.output() == OutputKind.CSV) {
            writer.option("header", true).csv(output.toString());
        } else {
            writer.parquet(output.toString());
        }
    }

    private static Path output(Path results, int pass, BenchmarkJob job) {
        return job.outputIn(results.resolve("pass-" + pass));
    }
}
