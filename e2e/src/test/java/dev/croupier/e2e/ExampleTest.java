package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The life of the example that needs only a ConfigMap. */
class ExampleTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final SubmittedJob job = new SubmittedJob(sandbox, "wordcount");
    private String example;

    @BeforeEach
    void applyTheExample() throws IOException {
        example = Files.readString(Path.of("../examples/wordcount-cluster.yaml"));
        sandbox.create(example);
    }

    @Test
    void theCountsAreInTheDriversLogAndNothingElseIsLeft() {
        ShuffleJobStatus status = job.awaitComplete();
        job.awaitOnlyTheDriverLeft();

        assertThat(SubmittedJob.counts(job.driverLog())).isEqualTo(expectedCounts());
        assertThat(status.image()).isEqualTo(Installation.executorImage());
        assertThat(status.stages().get(0).tasks().succeeded()).isGreaterThanOrEqualTo(4);
        assertThat(status.stages().get(1).tasks().succeeded()).isEqualTo(3);
        assertThat(Installation.operatorLog()).doesNotContain(" ERROR ");

        job.resource().delete();
        eventually("the driver to go with its job").until(() -> job.children().isEmpty());
    }

    @Test
    @Tag("extended")
    void aNewOperatorFinishesAnOpenJobAndLeavesAFinishedOneAlone() {
        SubmittedJob finished = sandbox.submit("finished", "steps: [{read: {path: nowhere/a.txt}}, {show: 1}]");
        finished.awaitFailed();
        finished.awaitOnlyTheDriverLeft();
        ShuffleJobStatus before = finished.status();
        // The same name again, so that this job is certainly open at the restart and follows a deleted namesake.
        job.resource().delete();
        sandbox.create(example.substring(example.indexOf("\n---\n") + 5));
        String uid = job.resource().get().getMetadata().getUid();
        eventually("an executor")
                .until(() -> job.history().stream()
                        .anyMatch(pod -> uid.equals(label(pod, "job-uid")) && "executor".equals(label(pod, "role"))));

        Installation.restartOperator();

        job.awaitComplete();
        job.awaitOnlyTheDriverLeft();
        assertThat(SubmittedJob.counts(job.driverLog())).isEqualTo(expectedCounts());
        assertThat(finished.status()).isEqualTo(before);
        assertThat(finished.history())
                .extracting(pod -> pod.getMetadata().getName())
                .containsOnly(before.driverPod());
    }

    private Map<String, Long> expectedCounts() {
        String text = CLIENT.configMaps()
                .inNamespace(sandbox.namespace())
                .withName("wordcount-input")
                .get()
                .getData()
                .get("words.txt");
        return Pattern.compile("\\s+")
                .splitAsStream(text)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
}
