package dev.croupier.cli.jobfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class JobFileTest {
    private static final String JOB = """
            apiVersion: croupier.dev/v1alpha1
            kind: ShuffleJob
            metadata: {name: job}
            spec:
              steps:
                - read: {path: data/é.csv}
            """;

    @TempDir
    Path folder;

    static Stream<Arguments> wrongSteps() {
        return Stream.of(
                arguments("agregate: {}", "step 2: unknown field agregate. Did you mean aggregate?"),
                arguments(
                        "{name: out, write: {path: x, partitionby: [a]}}",
                        "step 2 \"out\": write: unknown field partitionby. Did you mean partitionBy?"),
                arguments("sort: {columns: [a]}", "unknown field columns. The choices are by, partitions."),
                arguments("write: {path: x, format: CSV}", "write.format: unknown value CSV. Did you mean csv?"),
                arguments("write: {path: x, path: z}", "path is given twice"),
                arguments("join: {using: [id]}", "the field with is missing"),
                arguments("write: {path: x, targetFileSize: 1 GB}", "\"1 GB\" does not match"),
                arguments("write: {path: x, options: {header: 1}}", "expected true or false, but found 1"),
                arguments("write: x", "expected fields"),
                arguments("distinct:", "For a verb with no fields, write {}"),
                arguments("filter:", "the value is missing"),
                arguments("filter: ! flag", "starts with ! needs quotes"),
                arguments("select: a, b", "expected a list, but found a, b"),
                arguments("select: []", "may not be empty"),
                arguments("select: [x, y]", "YAML reads y as true or false. For the text, write \"y\""),
                arguments("select: [NULL]", "YAML reads NULL as no value"),
                arguments("select: [total: a + b]", "Text that holds \": \""),
                arguments("select: [round(a, 2) AS b]", "ends an item at each comma, which leaves round(a"),
                arguments("select: [* EXCLUDE (a)]", "put quotes around text that starts with *"),
                arguments("limit: 010", "no quotes or leading zeros, but found 010"),
                arguments("limit: \"10\"", "but found \"10\""),
                arguments("limit: 1.5", "expected a whole number"),
                arguments("limit: -1", "The least is 0"),
                arguments("show: 3000000000", "too large"),
                arguments("repartition: {partitions: 10001}", "The most is 10000"));
    }

    @ParameterizedTest
    @MethodSource
    void wrongSteps(String step, String cause) {
        assertRefused(JOB + "    - " + step + "\n", "job.yaml, line 7: ", cause);
    }

    @Test
    void aParameterThatYamlWouldChangeNeedsQuotes() throws IOException {
        for (String value : new String[] {"007", "1.10", "1e3", "0x1F", "1_000", "on", "yes", "No", "~", ".inf"}) {
            assertRefused(JOB + "  parameters: {code: " + value + "}", "spec.parameters.code", "\"" + value + "\"");
            assertThat(read(JOB + "  parameters: {code: '" + value + "'}")
                            .spec()
                            .parameters())
                    .isEqualTo(Map.of("code", value));
        }
        assertRefused(JOB + "  parameters: {on: x}", "YAML reads on as true or false");
        assertThat(read(JOB + "  parameters: {day: 2026-03-01, version: 1.2.3}")
                        .spec()
                        .parameters())
                .isEqualTo(Map.of("day", "2026-03-01", "version", "1.2.3"));
    }

    @Test
    void theFileMustHoldExactlyOneJob() {
        assertRefused("# nothing\n", "is empty");
        assertRefused("steps: []", "the field kind is missing");
        assertRefused(JOB.replace("ShuffleJob", "Job"), "has no kind: ShuffleJob, only Job");
        assertRefused(JOB.replace("v1alpha1", "v1"), "must be croupier.dev/v1alpha1");
        assertRefused(JOB.replace("name: job", "name: " + "x".repeat(64)), "from 1 to 63 characters");
        assertRefused(JOB + "---\n" + JOB, "line 8", "a second ShuffleJob");
        assertRefused(JOB + "  volumes: [{name: a}, {name: a}]", "the same name");
        assertRefused(JOB.replace("  steps", "\tsteps"), "line 5", "not tabs");
    }

    @Test
    void otherObjectsMayStandBesideTheJob() throws IOException {
        String others = """
                ---
                {apiVersion: v1, kind: PersistentVolumeClaim, spec: {anything: 1}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: in}, data: {a.txt: é}, binaryData: {b: AP8=}}
                ---
                """;

        Map<String, byte[]> files = read(others + JOB + "---\n").configMaps().get("in");

        assertThat(files.get("a.txt")).containsExactly(0xc3, 0xa9);
        assertThat(files.get("b")).containsExactly(0, 0xff);
        assertRefused(others.replace("a.txt", "../a.txt") + JOB, "not a plain file name");
    }

    @Test
    void howTheFileWasSavedMakesNoDifference() throws IOException {
        ShuffleJobSpec clean = read(JOB).spec();

        assertThat(clean.steps().get(0).read().path()).isEqualTo("data/é.csv");
        assertThat(read("\uFEFF" + JOB.replace("\n", "\r\n")).spec()).isEqualTo(clean);
        Path latin = Files.writeString(folder.resolve("latin.yaml"), JOB, ISO_8859_1);
        assertThatThrownBy(() -> JobFile.read(latin)).hasMessageEndingWith("is not saved as UTF-8.");
    }

    @Test
    void anchorsAndMergeKeysAreFollowed() throws IOException {
        ShuffleJobSpec spec = read(JOB + """
                    - write: &csv {path: out/a, format: csv, options: {header: no}}
                    - write: {<<: *csv, path: out/b}
                """).spec();

        assertThat(spec.steps().get(2).write().path()).isEqualTo("out/b");
        assertThat(spec.steps().get(2).write().options().header()).isFalse();
    }

    @Test
    void asOfIsANumberOrATimeAndWhatKubectlAddsIsIgnored() throws IOException {
        ShuffleJobSpec spec = read(JOB.replace(
                                "{name: job}", "{name: job, finalizers: [a], managedFields: [{manager: b}]}")
                        + """
                    - read: {path: data/t, asOf: 5138204811902734811}
                    - read: {path: data/t, asOf: 2026-03-01}
                status: {conditions: []}
                """)
                .spec();

        assertThat(spec.steps().subList(1, 3))
                .extracting(step -> step.read().asOf())
                .containsExactly(5138204811902734811L, "2026-03-01");
    }

    @Test
    void aClustersSettingsAreAcceptedAndTheirNamesChecked() throws IOException {
        String cluster = JOB + """
                  image: registry.example/executor:1
                  executors: {max: 100, memory: 64Gi}
                  pod:
                    env: [{name: A, value: b}]
                    affinity: {nodeAffinity: {}}
                """;

        assertThat(read(cluster).spec().maxExecutors()).isEqualTo(100);
        assertRefused(cluster.replace("affinity:", "afinity:"), "spec.pod: unknown field afinity");
    }

    private JobFile read(String text) throws IOException {
        return JobFile.read(Files.writeString(folder.resolve("job.yaml"), text));
    }

    private void assertRefused(String text, String... parts) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(JobFailure.class).hasMessageContainingAll(parts);
    }
}
