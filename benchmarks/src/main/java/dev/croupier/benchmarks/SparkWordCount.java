package dev.croupier.benchmarks;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Word count with Spark's DataFrames, in the folder that it is given. */
public final class SparkWordCount {
    private SparkWordCount() {}

    public static void main(String[] args) {
        Path data = Path.of(args[0]);
        SparkSession spark = LocalSpark.start(Peer.CORES, data);
        spark.read()
                .text(data.resolve("words.txt").toString())
                .selectExpr("explode(split(value, ' ')) AS word")
                .groupBy("word")
                .count()
                .write()
                .option("header", true)
                .csv(data.resolve("counts").toString());
        spark.stop();
    }
}
