package dev.croupier.cli.jobfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlDepthTest {
    private static final String JOB = """
            apiVersion: croupier.dev/v1alpha1
            kind: ShuffleJob
            metadata: {name: job}
            spec: {steps: [{read: {path: data/a.csv}}, {show: 1}]}
            status:
            """;

    @TempDir
    Path folder;

    @Test
    void theDeepestFileThatIsAllowedIsRead() throws IOException {
        Path file = file(nested(YamlDepth.MOST_LEVELS - 1, "1"));

        assertThat(JobFile.read(file).name()).isEqualTo("job");
        assertThat(JobFile.objects(file)).hasSize(1);
    }

    @Test
    void aDeeperOneIsRefusedHoweverItGetsThere() throws IOException {
        assertRefused(nested(YamlDepth.MOST_LEVELS, "1"), "line 6", "more than 100 deep");
        assertRefused(nested(5_000, ""), "line 6", "more than 100 deep");
        assertRefused("{a: ".repeat(5_000), "line 6", "more than 100 deep");
        assertRefused("- ".repeat(5_000) + "1", "line 6", "more than 100 deep");
        assertRefused("[&a " + nested(60, "1") + ", " + nested(60, "*a") + "]", "more than 100 deep");
        assertRefused("&a [*a]", "the alias *a is inside");
    }

    @Test
    void aliasesThatMultiplyAreRefused() throws IOException {
        String doublings = IntStream.range(0, 24)
                .mapToObj(level -> "&a" + (level + 1) + " [*a" + level + ", *a" + level + "]")
                .collect(Collectors.joining(", "));

        assertRefused("[&a0 [1], " + doublings + "]", "over 3000000 values");
    }

    private void assertRefused(String value, String... words) throws IOException {
        Path file = file(value);
        assertThatThrownBy(() -> JobFile.read(file))
                .isInstanceOf(JobFailure.class)
                .hasMessageContainingAll(words);
    }

    private Path file(String value) throws IOException {
        return Files.writeString(folder.resolve("job.yaml"), JOB + "  " + value + "\n");
    }

    private static String nested(int levels, String value) {
        return "[".repeat(levels) + value + "]".repeat(levels);
    }
}
