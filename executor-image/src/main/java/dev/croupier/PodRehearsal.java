package dev.croupier;

import dev.croupier.api.LocalContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.duckdb.Preload;
import dev.croupier.process.PodLog;
import dev.croupier.protocol.JobProcess;
import dev.croupier.protocol.ProcessSettings;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;

/**
 * The training run for this image's AOT cache. The operator's rehearsal starts it, and sends it the environment of each
 * pod that it wants. Here they are threads, so that one cache learns the classes of all three roles.
 */
public final class PodRehearsal {
    private PodRehearsal() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        // Its pods would go on calling a coordinator that has gone.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            LoggerFactory.getLogger(PodRehearsal.class).error("The rehearsal failed", failure);
            Runtime.getRuntime().halt(1);
        });
        PodLog.configure();
        Preload.databases(1);
        runProgram();
        ExecutorService pods = Executors.newCachedThreadPool();
        ObjectInputStream orders = new ObjectInputStream(System.in);
        while (orders.readBoolean()) {
            @SuppressWarnings("unchecked")
            Map<String, String> environment = (Map<String, String>) orders.readObject();
            JobProcess process = Main.process(ProcessSettings.fromEnvironment(environment), System.out);
            var unused = pods.submit(() -> {
                process.run();
                return null;
            });
        }
        System.exit(0);
    }

    private static void runProgram() {
        try (var context = LocalContext.create()) {
            PairRdd<String, Integer> counts = context.parallelize(List.of("ace", "king", "ace"), 2)
                    .mapToPair(word -> Pair.of(word, 1))
                    .reduceByKey(Integer::sum, 2);
            System.out.println(counts.join(counts.groupByKey()).sortByKey().count());
        }
    }
}
