package dev.croupier.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A job file with its one volume, {@code data}, beside it. */
public record JobFolder(Path path) {
    /** Writes the job, with one step to an argument. */
    public Path job(String... steps) throws IOException {
        return Files.writeString(path.resolve("job.yaml"), """
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: job}
                spec:
                  volumes: [{name: data, claimName: data}]
                  steps:
                    - %s
                """.formatted(String.join("\n    - ", steps)));
    }

    Path file(String name, String text) throws IOException {
        Path file = path.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** The rows of an output's CSV parts, without their headers. */
    List<String> rows(String output) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(path.resolve(output))) {
            for (Path part :
                    files.filter(file -> file.toString().endsWith(".csv")).toList()) {
                Files.readAllLines(part).stream().skip(1).forEach(rows::add);
            }
        }
        return rows;
    }

    /** Every file and folder of the volume. */
    List<Path> contents() throws IOException {
        try (Stream<Path> files = Files.walk(path.resolve("data"))) {
            return files.sorted().toList();
        }
    }
}
