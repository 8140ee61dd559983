package dev.croupier.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The parts of docs/reference/performance.md that stand between markers, its chart, and the tables of times. They are drawn from the latest
 * result of each section, so a run of one section leaves the figures of the others.
 *
 * @param results the folder that holds a JSON file for each section
 */
record Page(Path file, Path results, List<String> sections) {
    private static final String PUBLISHED = "docs/reference/performance.md";
    private static final String TIMES_HEADING = """
            # Times

            The latest run of each section, as `benchmarks/run` wrote it. In brackets is the peer's time divided by Croupier's, in
            bold where Spark wins. [Performance](../../docs/reference/performance.md) has the method.
            """;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    record Saved(String machine, Result result) {}

    static Page published(Path checkout, List<String> sections) {
        return new Page(checkout.resolve(PUBLISHED), checkout.resolve("benchmarks/results"), sections);
    }

    /** A copy in the folder, for figures that are not to be published. */
    static Page draft(Path checkout, List<String> sections, Path folder) throws IOException {
        Path copy = Files.createDirectories(folder).resolve("performance.md");
        Files.copy(checkout.resolve(PUBLISHED), copy, StandardCopyOption.REPLACE_EXISTING);
        return new Page(copy, folder, sections);
    }

    void record(String section, String machine, Result result) throws IOException {
        Files.createDirectories(results);
        Files.writeString(saved(section), JSON.writeValueAsString(new Saved(machine, result)) + "\n");
        draw();
    }

    private void draw() throws IOException {
        String text = Files.readString(file);
        StringBuilder times = new StringBuilder(TIMES_HEADING);
        Set<String> machines = new LinkedHashSet<>();
        List<Target> targets = new ArrayList<>();
        List<List<Timing>> timings = new ArrayList<>();
        for (String section : sections) {
            if (Files.exists(saved(section))) {
                Saved saved = JSON.readValue(saved(section).toFile(), Saved.class);
                times.append("\n## " + section + "\n\n"
                        + Tables.section(saved.result()).strip() + "\n");
                machines.add(saved.machine());
                targets.addAll(saved.result().targets());
                timings.add(saved.result().timings());
            }
        }
        timings.removeIf(List::isEmpty);
        text = fill(
                text, "targets", Tables.targets(targets) + "\nMeasured on " + String.join("; and on ", machines) + ".");
        text = fill(
                text,
                "losses",
                Tables.losses(timings.stream().flatMap(List::stream).toList()));
        Files.writeString(file, text);
        Files.writeString(results.resolve("README.md"), times);
        Files.writeString(file.resolveSibling("performance.svg"), Chart.of(timings));
    }

    private Path saved(String section) {
        return results.resolve(section + ".json");
    }

    private String fill(String text, String name, String content) {
        String opening = "<!-- " + name + " -->\n";
        String closing = "<!-- /" + name + " -->";
        int start = text.indexOf(opening);
        int end = text.indexOf(closing, start);
        if (start < 0 || end < 0) {
            throw new IllegalStateException(file + " lacks the lines " + opening.strip() + " and " + closing);
        }
        return text.substring(0, start) + opening + "\n" + content.strip() + "\n\n" + text.substring(end);
    }
}
