package com.example;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Program;
import java.util.Arrays;
import java.util.List;

/** Counts words. Arguments: the text to read, and the folder to write. */
public final class WordCount implements Program {
    @Override
    public void run(JobContext context, List<String> args) {
        PairRdd<String, Integer> counts = context.textFile(args.get(0), 4)
                .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                .mapToPair(word -> Pair.of(word, 1))
                .reduceByKey(Integer::sum, 3);
        counts.saveAsTextFile(args.get(1));
        System.out.println(counts.toDebugString());
    }
}
