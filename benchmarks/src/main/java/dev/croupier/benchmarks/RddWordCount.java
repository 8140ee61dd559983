package dev.croupier.benchmarks;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.Program;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Word count as a Java program. */
public final class RddWordCount implements Program {
    private static final int PARTITIONS = 4;

    @Override
    public void run(JobContext context, List<String> args) {
        context.textFile("tables/words", PARTITIONS)
                .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                .mapToPair(word -> Pair.of(word, 1))
                .reduceByKey(Integer::sum, PARTITIONS)
                .saveAsTextFile("results/rdd-wordcount");
    }

    /** The same on Spark. */
    static final class OnSpark {
        private OnSpark() {}

        static void run(JavaSparkContext context, Path tables, Path output) {
            context.textFile(tables.resolve("words").toString(), PARTITIONS)
                    .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                    .mapToPair(word -> new Tuple2<>(word, 1))
                    .reduceByKey(Integer::sum, PARTITIONS)
                    .saveAsTextFile(output.toString());
        }
    }
}
