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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** What {@code benchmarks/run} runs, from the root of the checkout. */
public final class WordCountBenchmark {
    static final int CORES = 2;
    private static final int MEMORY_GIB = 4;
    private static final Path DATA = Path.of("benchmarks/target/wordcount").toAbsolutePath();

    private WordCountBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 2 || !Stream.of(args).allMatch(number -> number.matches("[1-9]\\d{0,5}"))) {
            System.err.println("Usage: benchmarks/run [MEGABYTES [ROUNDS]]");
            System.exit(2);
        }
        long megabytes = args.length > 0 ? Long.parseLong(args[0]) : 300;
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 3;
        Map<String, Long> expected =
                SeededText.write(Files.createDirectories(DATA).resolve("words.txt"), megabytes * 1_000_000);

        // The peers take turns, so that a noisy minute does not fall on one of them.
        Map<Peer, List<Double>> times = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Peer peer : List.of(croupier(), spark(), duckDb())) {
                removeCounts();
                double seconds = peer.run(DATA.resolve("log"));
                if (!readCounts().equals(expected)) {
                    throw new IllegalStateException(peer.name() + " gave wrong counts: see " + DATA.resolve("counts"));
                }
                System.err.printf(Locale.ROOT, "round %d: %s took %.2f s%n", round, peer.name(), seconds);
                times.computeIfAbsent(peer, key -> new ArrayList<>()).add(seconds);
            }
        }
        System.out.printf(
                "Word count of %d MB on %d cores. All %d counts were right in each of %d rounds.%n%n",
                megabytes, CORES, expected.size(), rounds);
        printTable(times);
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

    private static Peer croupier() {
        return new Peer(
                "Croupier",
                List.of(
                        "./croupier",
                        "run",
                        "benchmarks/wordcount.yaml",
                        "--cores=" + CORES,
                        "--memory=" + MEMORY_GIB + "Gi",
                        "--volume=data=" + DATA));
    }

    /** With the JVM options of {@code spark-submit}, but without the second JVM that it starts to find them. */
    private static Peer spark() {
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.addAll(List.of("-Xmx" + MEMORY_GIB + "g", "-cp", System.getProperty("java.class.path")));
        return java("Spark DataFrames", options, SparkWordCount.class);
    }

    /** The very library that {@code ./croupier} has unpacked, so that neither pays to unpack it. */
    private static Peer duckDb() {
        List<String> options = List.of(
                "-Djava.library.path=cli/target/launcher",
                "-cp",
                "benchmarks/target/classes:cli/target/launcher/lib/*");
        return java("One DuckDB query", options, DuckDbWordCount.class);
    }

    private static Peer java(String name, List<String> options, Class<?> main) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of(main.getName(), DATA.toString()));
        return new Peer(name, command);
    }

    private static Map<String, Long> readCounts() throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path file : countFiles()) {
            if (file.getFileName().toString().startsWith("part-")) {
                Files.readAllLines(file).stream().skip(1).forEach(rows::add);
            }
        }
        // A word that comes twice makes this throw.
        return rows.stream()
                .map(row -> row.split(",", 2))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Long.valueOf(fields[1])));
    }

    private static void removeCounts() throws IOException {
        for (Path file : countFiles()) {
            Files.delete(file);
        }
    }

    /** Each file comes before its folder. */
    private static List<Path> countFiles() throws IOException {
        if (!Files.exists(DATA.resolve("counts"))) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(DATA.resolve("counts"))) {
            return files.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
