package dev.croupier.benchmarks;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark on this machine, set up as someone who knows it would for a small job. Adaptive execution is on by default. */
final class LocalSpark {
    private LocalSpark() {}

    static SparkSession start(int cores, Path workFolder) {
        return SparkSession.builder()
                .master("local[" + cores + "]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", 4L * cores)
                .config("spark.sql.session.timeZone", "UTC")
                .config(
                        "spark.sql.warehouse.dir",
                        workFolder.resolve("warehouse").toString())
                .getOrCreate();
    }
}
