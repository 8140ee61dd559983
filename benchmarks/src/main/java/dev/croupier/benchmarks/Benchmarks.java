package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code benchmarks/run} runs, from the root of the checkout. */
public final class Benchmarks {
    private static final Map<String, Workload> WORKLOADS = Map.of(
            "wordcount", new WordCounts(false), "rdd-wordcount", new WordCounts(true), "rdd-sort", new SortedRecords());

    private Benchmarks() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        boolean named = args.length > 0 && WORKLOADS.containsKey(args[0]);
        String name = named ? args[0] : "wordcount";
        List<String> numbers = List.of(args).subList(named ? 1 : 0, args.length);
        Workload workload = WORKLOADS.get(name);
        if (workload == null
                || numbers.size() > 2
                || !numbers.stream().allMatch(number -> number.matches("[1-9]\\d{0,5}"))) {
            System.err.println("Usage: benchmarks/run [wordcount|rdd-wordcount|rdd-sort] [MEGABYTES [ROUNDS]]");
            System.exit(2);
            return;
        }
        long megabytes = numbers.isEmpty() ? workload.megabytes() : Long.parseLong(numbers.get(0));
        int rounds = numbers.size() > 1 ? Integer.parseInt(numbers.get(1)) : 3;
        Path data = Files.createDirectories(Path.of("benchmarks/target", name).toAbsolutePath());
        Map<Peer, List<Double>> times = time(workload, data, megabytes, rounds);
        System.out.printf(
                "%s of %d MB on %d cores. Every answer was right in each of %d rounds.%n%n",
                workload.title(), megabytes, Peer.CORES, rounds);
        printTable(times);
    }

    /** The peers take turns, so that a noisy minute does not fall on one of them. */
    private static Map<Peer, List<Double>> time(Workload workload, Path data, long megabytes, int rounds)
            throws IOException, InterruptedException {
        Workload.Answer answer = workload.prepare(data, megabytes * 1_000_000);
        List<Peer> peers = workload.peers(data);
        Path output = data.resolve(workload.output());
        Map<Peer, List<Double>> times = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Peer peer : peers) {
                for (Path file :
                        walk(output).stream().sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
                double seconds = peer.run(data.resolve("log"));
                List<Path> parts = walk(output).stream()
                        .filter(file -> file.getFileName().toString().startsWith("part-"))
                        .toList();
                if (!answer.isIn(parts)) {
                    throw new IllegalStateException(peer.name() + " gave a wrong answer: see " + output);
                }
                System.err.printf(Locale.ROOT, "round %d: %s took %.2f s%n", round, peer.name(), seconds);
                times.computeIfAbsent(peer, key -> new ArrayList<>()).add(seconds);
            }
        }
        return times;
    }

    private static void printTable(Map<Peer, List<Double>> times) {
        double ours = median(times.values().iterator().next());
        System.out.println("| Whole process | Median, s | Range, s | Time, with Croupier's as 1 |\n|---|---|---|---|");
        times.forEach((peer, seconds) -> System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f to %.2f | %.2f |%n",
                peer.name(),
                median(seconds),
                Collections.min(seconds),
                Collections.max(seconds),
                median(seconds) / ours));
    }

    private static List<Path> walk(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
