package dev.croupier.benchmarks;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.Program;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Sorts lines by their first characters, into as many partitions as the input has. */
public final class RddSort implements Program {
    static final int KEY_LENGTH = 10;

    @Override
    public void run(JobContext context, List<String> args) {
        context.textFile("tables/records")
                .mapToPair(line -> Pair.of(line.substring(0, KEY_LENGTH), line.substring(KEY_LENGTH)))
                .sortByKey()
                .saveAsTextFile("results/rdd-sort");
    }

    /** The same on Spark. */
    static final class OnSpark {
        private OnSpark() {}

        static void run(JavaSparkContext context, Path tables, Path output) {
            context.textFile(tables.resolve("records").toString())
                    .mapToPair(line -> new Tuple2<>(line.substring(0, KEY_LENGTH), line.substring(KEY_LENGTH)))
                    .sortByKey()
                    .saveAsTextFile(output.toString());
        }
    }
}
