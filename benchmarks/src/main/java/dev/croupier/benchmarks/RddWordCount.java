package dev.croupier.benchmarks;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.Program;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Word count as a Java program. */
public final class RddWordCount implements Program {
    private static final int PARTITIONS = 4;

    @Override
    public void run(JobContext context, List<String> args) {
        context.textFile("data/words.txt", PARTITIONS)
                .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                .mapToPair(word -> Pair.of(word, 1))
                .reduceByKey(Integer::sum, PARTITIONS)
                .saveAsTextFile("data/counts");
    }

    /** The same on Spark, in the folder that it is given. */
    public static final class OnSpark {
        private OnSpark() {}

        public static void main(String[] args) {
            try (JavaSparkContext context = LocalSpark.withKryo(Peer.CORES)) {
                context.textFile(args[0] + "/words.txt", PARTITIONS)
                        .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                        .mapToPair(word -> new Tuple2<>(word, 1))
                        .reduceByKey(Integer::sum, PARTITIONS)
                        .saveAsTextFile(args[0] + "/counts");
            }
        }
    }
}
