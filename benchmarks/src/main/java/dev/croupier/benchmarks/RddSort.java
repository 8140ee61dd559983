package dev.croupier.benchmarks;

import static dev.croupier.benchmarks.SortedRecords.KEY_LENGTH;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.Program;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Sorts lines by their first characters, into as many partitions as the input has. */
public final class RddSort implements Program {
    @Override
    public void run(JobContext context, List<String> args) {
        context.textFile("data/records.txt", Peer.CORES)
                .mapToPair(line -> Pair.of(line.substring(0, KEY_LENGTH), line.substring(KEY_LENGTH)))
                .sortByKey()
                .saveAsTextFile("data/sorted");
    }

    /** The same on Spark, in the folder that it is given. */
    public static final class OnSpark {
        private OnSpark() {}

        public static void main(String[] args) {
            try (JavaSparkContext context = LocalSpark.withKryo(Peer.CORES)) {
                context.textFile(args[0] + "/records.txt", Peer.CORES)
                        .mapToPair(line -> new Tuple2<>(line.substring(0, KEY_LENGTH), line.substring(KEY_LENGTH)))
                        .sortByKey()
                        .saveAsTextFile(args[0] + "/sorted");
            }
        }
    }
}
