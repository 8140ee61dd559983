package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A ShuffleJob as its user sees it. */
record SubmittedJob(Sandbox sandbox, String name) {
    private static final String JOB_LABEL = "croupier.dev/job";
    private static final Pattern WORD_AND_COUNT = Pattern.compile("(?m)^\\W*([a-z]+)\\W+(\\d+)\\W*$");

    /** The lines of CSV, or of a shown table, that hold a word and a number. */
    static Map<String, Long> counts(String text) {
        return WORD_AND_COUNT
                .matcher(text)
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> Long.valueOf(row.group(2))));
    }

    static String label(Pod pod, String key) {
        return pod.getMetadata().getLabels().get("croupier.dev/" + key);
    }

    Resource<ShuffleJob> resource() {
        return CLIENT.resources(ShuffleJob.class)
                .inNamespace(sandbox.namespace())
                .withName(name);
    }

    ShuffleJobStatus status() {
        return resource().get().getStatus();
    }

    /** Merges JSON into the spec. */
    void change(String spec) {
        resource().patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": " + spec + "}");
    }

    List<Pod> pods() {
        return CLIENT.pods()
                .inNamespace(sandbox.namespace())
                .withLabel(JOB_LABEL, name)
                .list()
                .getItems();
    }

    /** A pod of this role that is not being deleted. */
    Pod awaitPod(String role) {
        return eventually("a pod for the " + role)
                .failFast("the job has ended", () -> status().finished())
                .until(
                        () -> pods().stream()
                                .filter(pod -> !pod.isMarkedForDeletion() && role.equals(label(pod, "role")))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Deletes a pod of this role, with hardly any grace. */
    void kill(String role) {
        CLIENT.resource(awaitPod(role)).withGracePeriod(1).delete();
    }

    /** Kills the one pod of this role, and waits until it has gone and another is there. */
    void replace(String role) {
        Pod old = awaitPod(role);
        kill(role);
        eventually("the old " + role + " to go")
                .until(() -> CLIENT.resource(old).get() == null);
        awaitPod(role);
    }

    /** The reasons of the job's events. */
    List<String> events() {
        return CLIENT
                .v1()
                .events()
                .inNamespace(sandbox.namespace())
                .withField("involvedObject.name", name)
                .list()
                .getItems()
                .stream()
                .map(Event::getReason)
                .toList();
    }

    ShuffleJobStatus awaitComplete() {
        return awaitComplete(Duration.ofMinutes(3));
    }

    ShuffleJobStatus awaitComplete(Duration patience) {
        ShuffleJobStatus status = awaitFinished(patience);
        assertThat(status.holding(JobCondition.COMPLETE))
                .as("%s", status.conditions())
                .isPresent();
        return status;
    }

    JobCondition awaitFailed() {
        return awaitFinished(Duration.ofMinutes(3)).holding(JobCondition.FAILED).orElseThrow();
    }

    void awaitWaiting(String reason, String words) {
        eventually(name + " to say why it waits")
                .failFast("the job has ended", () -> status().finished())
                .untilAsserted(() -> {
                    ShuffleJobStatus status = status();
                    assertThat(status.conditions())
                            .isNotNull()
                            .filteredOn(condition -> condition.type().equals(JobCondition.RUNNING))
                            .singleElement()
                            .satisfies(running -> {
                                assertThat(running.holds()).isFalse();
                                assertThat(running.reason()).isEqualTo(reason);
                                assertThat(running.message()).contains(words);
                            });
                });
    }

    /** For a cause that has arisen just now, and that no JVM must start to meet: it is named within 15 seconds. */
    void awaitWaitingInTime(String reason, String words) {
        Instant arisen = Instant.now();
        awaitWaiting(reason, words);
        assertThat(Duration.between(arisen, Instant.now()))
                .as("the time to " + reason)
                .isLessThan(Duration.ofSeconds(15));
    }

    void awaitOnlyTheDriverLeft() {
        String driver = status().driverPod();
        eventually("the clean-up").untilAsserted(() -> assertThat(children()).containsExactly(driver));
        eventually("the driver to exit")
                .until(() -> !CLIENT.pods()
                        .inNamespace(sandbox.namespace())
                        .withName(driver)
                        .get()
                        .getStatus()
                        .getPhase()
                        .equals("Running"));
    }

    /** The names of the job's pods, claims and Secrets. */
    List<String> children() {
        return Stream.<Class<? extends HasMetadata>>of(Pod.class, PersistentVolumeClaim.class, Secret.class)
                .flatMap(
                        type -> CLIENT
                                .resources(type)
                                .inNamespace(sandbox.namespace())
                                .withLabel(JOB_LABEL, name)
                                .list()
                                .getItems()
                                .stream())
                .map(child -> child.getMetadata().getName())
                .toList();
    }

    String driverLog() {
        return CLIENT.pods()
                .inNamespace(sandbox.namespace())
                .withName(status().driverPod())
                .getLog();
    }

    /** Every version of each of the job's pods so far. */
    List<Pod> history() {
        return sandbox.history().stream()
                .filter(pod -> name.equals(label(pod, "job")))
                .toList();
    }

    private ShuffleJobStatus awaitFinished(Duration patience) {
        return eventually(name + " to finish")
                .atMost(patience)
                .until(this::status, status -> status != null && status.finished());
    }
}
