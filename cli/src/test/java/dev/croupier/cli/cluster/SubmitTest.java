package dev.croupier.cli.cluster;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.croupier.cli.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real cluster cannot be made to do at the right moment. */
class SubmitTest {
    private static final String STAMP = "2026-03-01T10:00:00Z ";

    private FakeApiServer server;
    private String file;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = new FakeApiServer(folder);
        file = Files.writeString(folder.resolve("job.yaml"), """
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: words}
                data: {a.txt: text}
                ---
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: %s, labels: {team: blue}, resourceVersion: "7"}
                spec:
                  parameters: {day: "1", kept: "yes"}
                  volumes: [{name: data, configMap: words, readOnly: yes}]
                  pod: {tolerations: [{key: spot, tolerationSeconds: 30}]}
                  steps: [{read: {path: data/a.txt}}, {show: 1}]
                """.formatted("x".repeat(63)))
                .toString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theJobIsSentWholeAndOnceThoughTheAnswerIsLost() {
        server.losesTheAnswerToACreate = true;

        Outcome outcome = croupier("submit", file, "--detach", "--param", "day=007");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out()).matches("x{57}-\\w{5}\n");
        assertThat(outcome.err()).contains("Applied ConfigMap words", "Submitted team/" + outcome.out());
        assertThat(server.job.at("/metadata/labels/team").asText()).isEqualTo("blue");
        assertThat(server.job.get("spec").toString())
                .contains("{\"day\":\"007\",\"kept\":\"yes\"}", "\"readOnly\":true", "\"tolerationSeconds\":30");
        assertThat(server.hasSeen("namespaces/team/shufflejobs?fieldValidation=Strict"))
                .isTrue();
    }

    @Test
    void outputComesOnceAcrossDriversAndTheEndingSurvivesTheJobsDeletion() throws Exception {
        server.logs.put("first", STAMP + "één\n" + STAMP + "tw");
        server.logs.put("second", STAMP + "één\n" + STAMP + "two\n" + STAMP + "no line end");
        CompletableFuture<Outcome> submit = submitAndAwaitItsWatch();

        server.change("MODIFIED", "first", "Running", "QuotaExceeded");
        await().atMost(1, MINUTES).until(() -> server.hasSeen("pods/first/log"));
        server.change("DELETED", "second", "Complete", "Complete");

        Outcome outcome = submit.get(1, MINUTES);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out()).isEqualTo("één\ntwo\nno line end");
        assertThat(outcome.err())
                .containsOnlyOnce("Waiting (QuotaExceeded): because")
                .doesNotContain("Warning");
    }

    @ParameterizedTest
    @CsvSource({
        "MODIFIED, Failed, BadData, 1, Failed (BadData): because",
        "MODIFIED, Failed, InvalidJob, 2, Failed (InvalidJob): because",
        "DELETED, Running, Running, 1, was deleted before it ended"
    })
    void theExitStatusIsTheJobs(String event, String type, String reason, int exit, String words) throws Exception {
        CompletableFuture<Outcome> submit = submitAndAwaitItsWatch();

        server.change(event, "never-started", type, reason);

        Outcome outcome = submit.get(1, MINUTES);
        assertThat(outcome.exit()).as(outcome.err()).isEqualTo(exit);
        assertThat(outcome.err()).contains(words);
    }

    @Test
    void aNameThatExistsIsAttachedToAndNothingIsChanged() {
        croupier("submit", file, "--detach", "--name", "daily");
        server.requests.clear();

        Outcome same = croupier("submit", file, "--detach", "--name", "daily");
        Outcome other = croupier("submit", file, "--detach", "--name", "daily", "--param", "day=2");

        assertThat(same.err()).contains("Attached to team/daily");
        assertThat(other.err()).contains("with another spec.parameters");
        assertThat(other.exit()).isEqualTo(2);
        assertThat(server.requests).allMatch(request -> request.startsWith("GET"));
    }

    @ParameterizedTest
    @CsvSource({
        "--context, tset, no context tset",
        "--param, dya=1, no parameter dya",
        "--name, ../other, cannot be the name of a job",
        "--namespace, Team, cannot be the name of a namespace"
    })
    void aWrongCallSendsNothing(String option, String value, String words) {
        Outcome outcome = croupier("submit", file, option, value);

        assertThat(outcome.exit()).as(outcome.err()).isEqualTo(2);
        assertThat(outcome.err()).contains(words);
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aJobIsCancelledOnlyWhileItCannotHavePublished() throws IOException {
        croupier("submit", file, "--detach", "--name", "daily");
        try (Cluster cluster = Cluster.open(server.kubeconfig, null, null)) {
            RemoteJob job = new RemoteJob(cluster, "daily");
            for (String condition : List.of("Publishing", "Complete")) {
                server.change("MODIFIED", "driver", condition, condition);
                assertThat(job.cancel()).isFalse();
            }
            server.change("MODIFIED", "driver", "Running", "Running");
            server.changesBeforeADelete = true;
            assertThat(job.cancel()).isFalse();
            assertThat(server.job).isNotNull();

            server.changesBeforeADelete = false;
            assertThat(job.cancel()).isTrue();
            assertThat(server.job).isNull();
        }
    }

    @Test
    void aClusterThatStopsAnsweringIsLostContact() {
        croupier("submit", file, "--detach", "--name", "daily");

        try (Cluster cluster = Cluster.open(server.kubeconfig, null, null)) {
            PrintStream silence = new PrintStream(OutputStream.nullOutputStream());
            Follower follower = new Follower(new RemoteJob(cluster, "daily"), Duration.ofMillis(100), silence);
            assertThatExceptionOfType(ClusterFault.class)
                    .isThrownBy(() -> follower.follow(status -> server.close(), () -> false))
                    .withMessageContaining("croupier watch daily --namespace team");
        }
        assertThat(croupier("watch", "daily").exit()).isEqualTo(3);
    }

    private CompletableFuture<Outcome> submitAndAwaitItsWatch() {
        CompletableFuture<Outcome> submit = CompletableFuture.supplyAsync(() -> croupier("submit", file));
        await().atMost(1, MINUTES).until(() -> server.hasSeen("watch=true"));
        return submit;
    }

    private Outcome croupier(String... words) {
        return Outcome.of(Stream.concat(Stream.of(words), Stream.of("--kubeconfig", server.kubeconfig.toString()))
                .toArray(String[]::new));
    }
}
