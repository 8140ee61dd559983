package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.nodes;
import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Word count from a claim to a claim, with each way of placing the pods. */
@Tag("extended")
class ClaimsTest {
    private static final String WRITE_WORDS = "yes 'ace king ace queen ace king' | head -n 50000 > words.txt";
    private static final String WORD_COUNT = """
            volumes: [{name: data, claimName: data}]
            executors: {max: 2, memory: 512Mi, reuse: false}
            steps:
              - read: {path: data/words.txt, format: text, minPartitions: 4}
              - select: ["unnest(string_split(line, ' ')) AS word"]
              - aggregate: {by: [word], compute: ["count(*) AS total"], partitions: 3}
              - write: {path: data/counts, format: csv}
            """;

    private static final Predicate<Pod> EXECUTOR = role("executor");
    private static final Predicate<Pod> MAPPER = EXECUTOR.and(pod -> label(pod, "volume") != null);
    private static final Predicate<Pod> REDUCER = EXECUTOR.and(MAPPER.negate());
    private static final Predicate<Pod> SERVER = role("shuffle-server");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aReducerFetchesFromAnotherNodeAfterTheMapPodsHaveGone() {
        sandbox.createClaim("ReadWriteMany");
        sandbox.shell(WRITE_WORDS);
        String mapNode = nodes().get(0);
        sandbox.keepOff(mapNode, requirement("role", "In", "executor"), requirement("volume", "DoesNotExist"));
        nodes().stream().skip(1).forEach(node -> sandbox.keepOff(node, requirement("volume", "Exists")));
        // Besides those guards: the driver, the server and one executor. So a reducer must wait for the map pod to end.
        sandbox.limitPods(nodes().size() + 3);

        SubmittedJob job = count("");

        assertThat(nodesOf(job, MAPPER.or(SERVER))).containsExactly(mapNode);
        assertThat(nodesOf(job, REDUCER)).isNotEmpty().doesNotContain(mapNode);
        assertThat(job.history().stream().dropWhile(REDUCER.negate()).filter(MAPPER))
                .noneMatch(pod -> pod.getStatus().getPhase().equals("Running"));
    }

    @Test
    void aReadWriteManyVolumeIsWrittenOnOneNodeAndServedFromAnother() {
        sandbox.createClaim("ReadWriteMany");
        sandbox.shell(WRITE_WORDS);
        String serverNode = nodes().get(0);
        sandbox.keepOff(serverNode, requirement("role", "In", "executor"));
        nodes().stream().skip(1).forEach(node -> sandbox.keepOff(node, requirement("role", "In", "shuffle-server")));

        SubmittedJob job =
                count("shuffle: {accessMode: ReadWriteMany, storageClassName: " + Installation.SHARED_CLASS + "}");

        assertThat(nodesOf(job, SERVER)).containsExactly(serverNode);
        assertThat(nodesOf(job, MAPPER)).isNotEmpty().doesNotContain(serverNode);
    }

    @Test
    void aJobWithAReadWriteOnceClaimRunsOnOneNodeAndSaysSo() {
        sandbox.createClaim("ReadWriteOnce");
        sandbox.shell(WRITE_WORDS);

        SubmittedJob job = count("shuffle: {volumes: 2}");

        assertThat(nodesOf(job, pod -> true)).hasSize(1);
        assertThat(CLIENT.v1()
                        .events()
                        .inNamespace(sandbox.namespace())
                        .withField("reason", "SingleNode")
                        .list()
                        .getItems())
                .singleElement()
                .satisfies(event -> assertThat(event.getMessage()).contains("the claim data is ReadWriteOnce"));
    }

    private SubmittedJob count(String settings) {
        SubmittedJob job = sandbox.submit("7up." + "long".repeat(14) + "est", WORD_COUNT + settings);
        ShuffleJobStatus status = job.awaitComplete();
        job.awaitOnlyTheDriverLeft();

        assertThat(status.outputs())
                .singleElement()
                .satisfies(output -> assertThat(output.rows()).isEqualTo(3));
        assertThat(SubmittedJob.counts(sandbox.shell("cat counts/_SUCCESS >/dev/null && cat counts/part-*")))
                .isEqualTo(Map.of("ace", 150_000L, "king", 100_000L, "queen", 50_000L));
        return job;
    }

    private static Predicate<Pod> role(String role) {
        return pod -> role.equals(label(pod, "role"));
    }

    private static LabelSelectorRequirement requirement(String label, String operator, String... values) {
        return new LabelSelectorRequirement("croupier.dev/" + label, operator, List.of(values));
    }

    private static List<String> nodesOf(SubmittedJob job, Predicate<Pod> kind) {
        return job.history().stream()
                .filter(kind)
                .map(pod -> pod.getSpec().getNodeName())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
