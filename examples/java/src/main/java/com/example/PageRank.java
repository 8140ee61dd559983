package com.example;

import dev.croupier.api.HashPartitioner;
import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Partitioner;
import dev.croupier.api.Program;
import dev.croupier.api.Rdd;
import dev.croupier.api.WriteMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Ranks pages by the links to them. Arguments: the lines to read, each a page and one that it links to; the folder to
 * write; and the number of rounds.
 */
public final class PageRank implements Program {
    private static final double DAMPING = 0.85;
    private static final int PARTITIONS = 4;

    @Override
    public void run(JobContext context, List<String> args) {
        ranks(context.textFile(args.get(0)), Integer.parseInt(args.get(2)))
                .saveAsTextFile(args.get(1), WriteMode.OVERWRITE);
    }

    /** Every page starts at 1. A page with no links of its own passes nothing on. */
    static PairRdd<String, Double> ranks(Rdd<String> lines, int rounds) {
        // Links and ranks share a partitioner, so the join shuffles nothing, and a round costs one shuffle.
        Partitioner byPage = new HashPartitioner(PARTITIONS);
        PairRdd<String, Set<String>> links = lines.filter(line -> !line.isBlank())
                .flatMapToPair(PageRank::bothPages)
                .aggregateByKey(new TreeSet<>(), byPage, PageRank::addAll, PageRank::addAll);
        links.cache();

        PairRdd<String, Double> ranks = links.mapValues(targets -> 1.0);
        for (int round = 0; round < rounds; round++) {
            ranks = links.join(ranks)
                    .flatMapToPair(page ->
                            shares(page.key(), page.value().key(), page.value().value()))
                    .reduceByKey(byPage, Double::sum)
                    .mapValues(received -> 1 - DAMPING + DAMPING * received);
        }
        return ranks;
    }

    private static Iterator<Pair<String, Set<String>>> bothPages(String line) {
        String[] pages = line.strip().split("\\s+");
        if (pages.length != 2) {
            throw new IllegalArgumentException("expected two pages, but found: " + line);
        }
        return List.of(Pair.of(pages[0], Set.of(pages[1])), Pair.of(pages[1], Set.<String>of()))
                .iterator();
    }

    private static Set<String> addAll(Set<String> targets, Set<String> more) {
        targets.addAll(more);
        return targets;
    }

    /** A page sends itself nothing, which keeps it in the ranking if no other links to it. */
    private static Iterator<Pair<String, Double>> shares(String page, Set<String> targets, double rank) {
        List<Pair<String, Double>> shares = new ArrayList<>(List.of(Pair.of(page, 0.0)));
        targets.forEach(target -> shares.add(Pair.of(target, rank / targets.size())));
        return shares.iterator();
    }
}
