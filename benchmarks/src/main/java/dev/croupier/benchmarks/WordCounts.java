package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Word count, as Java programs that write {@code (word,count)}, or else as queries that write CSV. */
record WordCounts(boolean asPrograms) implements Workload {
    @Override
    public String title() {
        return "Word count";
    }

    @Override
    public long megabytes() {
        return 300;
    }

    @Override
    public String output() {
        return "counts";
    }

    @Override
    public Answer prepare(Path data, long bytes) throws IOException {
        Map<String, Long> expected = SeededText.write(data.resolve("words.txt"), bytes);
        return parts -> read(parts).equals(expected);
    }

    @Override
    public List<Peer> peers(Path data) {
        return asPrograms
                ? List.of(
                        Peer.program("benchmarks/rdd-wordcount.yaml", data),
                        Peer.spark("Spark RDDs", RddWordCount.OnSpark.class, data))
                : List.of(
                        Peer.steps("benchmarks/wordcount.yaml", data),
                        Peer.spark("Spark DataFrames", SparkWordCount.class, data),
                        Peer.duckDb(DuckDbWordCount.class, data));
    }

    /** A word that comes twice makes this throw. */
    private Map<String, Long> read(List<Path> parts) throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path part : parts) {
            Files.readAllLines(part).stream()
                    .skip(asPrograms ? 0 : 1)
                    .map(line -> asPrograms ? line.substring(1, line.length() - 1) : line)
                    .forEach(rows::add);
        }
        return rows.stream()
                .map(row -> row.split(",", 2))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Long.valueOf(fields[1])));
    }
}
