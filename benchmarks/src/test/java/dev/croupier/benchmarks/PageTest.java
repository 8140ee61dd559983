package dev.croupier.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fills in a copy of the real page. */
class PageTest {
    @TempDir
    Path folder;

    private Page page;

    @BeforeEach
    void copyThePage() throws IOException {
        page = Page.draft(Path.of(".."), Benchmarks.NAMES, folder);
    }

    @Test
    void hasAPlaceForEverySection() throws IOException {
        for (String section : Benchmarks.NAMES) {
            page.record(section, "a machine", new Result(List.of(), List.of(), "Notes on " + section + "."));
        }
        for (String section : Benchmarks.NAMES) {
            assertThat(times()).containsOnlyOnce("Notes on " + section + ".");
        }
    }

    @Test
    void replacesOneSectionAndKeepsTheOthers() throws IOException {
        page.record("basics", "a machine", result("Earlier", 9));
        page.record("tpch", "a machine", result("Kept", 6));
        page.record("basics", "a machine", result("Later", 8));

        assertThat(times())
                .contains("| Kept | 2.00 | 1.25 to 7.50 | 6.00 (3.00×) |")
                .doesNotContain("Earlier");
        assertThat(Files.readString(page.file()))
                .contains("| at least 2 | 4.00 | met |", "## Method")
                .doesNotContain("Earlier");
    }

    @Test
    void showsALoss() throws Exception {
        page.record("basics", "a machine", result("A < B & C", 1));

        assertThat(times()).contains("**1.00 (0.500×)**");
        assertThat(Files.readString(page.file())).contains("| 0.500 | **missed** |", "| 1 of 1 | A < B & C (2.00×) |");
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(folder.resolve("performance.svg").toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("A < B & C");
    }

    private String times() throws IOException {
        return Files.readString(page.results().resolve("README.md"));
    }

    private static Result result(String work, double sparkSeconds) {
        List<Timing> timings = List.of(new Timing(
                work, Map.of(Peer.CROUPIER, List.of(7.5, 1.25, 2.0), Peer.WARM_SPARK, List.of(sparkSeconds))));
        return new Result(List.of(Target.meanSpeedup(work, Peer.WARM_SPARK, 2, timings)), timings, "");
    }
}
