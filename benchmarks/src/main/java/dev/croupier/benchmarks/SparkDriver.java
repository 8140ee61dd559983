package dev.croupier.benchmarks;

import dev.croupier.benchmarks.BenchmarkJob.Query;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Runs one query in the pod of {@code benchmarks/cluster/spark.yaml}, on Spark's Kubernetes scheduler. */
public final class SparkDriver {
    /** As many as fit on the test cluster. Spark would wait for more before its first task. */
    private static final int EXECUTORS = 2;

    private SparkDriver() {}

    public static void main(String[] arguments) {
        Query query = (Query) Jobs.named(arguments[0]);
        SparkSession.Builder builder = SparkSession.builder()
                .master("k8s://https://kubernetes.default.svc")
                .config("spark.ui.enabled", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", "/tmp/warehouse")
                .config("spark.driver.host", System.getenv("POD_IP"))
                .config("spark.kubernetes.namespace", Kubectl.NAMESPACE)
                .config("spark.kubernetes.driver.pod.name", "spark")
                .config("spark.kubernetes.container.image", "localhost/spark:benchmark")
                .config("spark.executor.instances", EXECUTORS)
                .config("spark.executor.cores", 1)
                // With the overhead of 384Mi, a pod of 2Gi.
                .config("spark.executor.memory", "1664m")
                .config("spark.executor.extraJavaOptions", "-XX:+UseParallelGC");
        for (String volume : List.of("tables", "results")) {
            String prefix = "spark.kubernetes.executor.volumes.persistentVolumeClaim." + volume;
            builder.config(prefix + ".mount.path", "/" + volume);
            builder.config(prefix + ".options.claimName", "tpch-" + volume);
        }
        SparkSession spark = builder.getOrCreate();
        SparkProcess.withViews(spark, Path.of("/tables"), List.of(query));
        SparkProcess.write(query, String.valueOf(EXECUTORS), query.outputIn(Path.of("/results")));
        spark.stop();
    }
}
