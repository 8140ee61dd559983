package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static dev.croupier.e2e.SmallJobs.ONE_EXECUTOR;
import static dev.croupier.e2e.SmallJobs.SPEC;
import static dev.croupier.e2e.SmallJobs.STEPS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever holds a job up is in its Running condition, in the cluster's words, and the job goes on once it is gone. */
class WaitingTest {
    private static final String ABSENT_IMAGE = "image: localhost/absent:1\nimagePullPolicy: Never\n";
    private static final String ABSENT_KEYS = "pod: {envFrom: [{secretRef: {name: absent}}]}\n";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void createTheInput() {
        SmallJobs.createWords(sandbox, "words");
    }

    @Test
    void aPodThatCannotStartFailsItsJobInTimeButOneThatFindsNoNodeWaits() {
        String soon = SPEC + "startTimeoutSeconds: 5\n";
        SubmittedJob node = sandbox.submit("node", soon + "pod: {nodeSelector: {pool: absent}}");
        SubmittedJob image = sandbox.submit("image", soon + ABSENT_IMAGE);
        SubmittedJob keys = sandbox.submit("keys", soon + ABSENT_KEYS);
        SubmittedJob storage = sandbox.submit("storage", SPEC + "shuffle: {storageClassName: absent}");

        storage.awaitPod("executor");
        storage.awaitWaitingInTime("VolumeNotReady", "\"absent\" not found");
        assertFails(image, "StartTimeout", "ImagePullFailed", "localhost/absent:1");
        assertFails(keys, "StartTimeout", "PodRejected", "secret \"absent\" not found");

        node.awaitWaiting("Unschedulable", "didn't match Pod's node affinity/selector");

        node.change("{\"activeDeadlineSeconds\": 1}");
        assertFails(node, "DeadlineExceeded", "Unschedulable");
        assertThat(node.status().holding("Stalled")).isPresent();
        node.change("{\"ttlSecondsAfterFinished\": 86400}");
        eventually("conditions that kubectl wait accepts")
                .untilAsserted(
                        () -> assertThat(node.status().conditions()).allMatch(each -> each.observedGeneration() == 3));
        node.change("{\"ttlSecondsAfterFinished\": 1}");
        eventually("the job to expire").until(() -> node.resource().get() == null);

        storage.resource().delete();
        eventually("the clean-up")
                .untilAsserted(() -> assertThat(List.of(node, image, keys, storage))
                        .flatMap(SubmittedJob::children)
                        .isEmpty());
    }

    @Test
    @EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
    void eachObstacleIsNamedAndTheJobGoesOnWhenItIsRemoved() {
        String registry = "localhost/" + sandbox.namespace();
        String tag = Installation.executorImage().replaceFirst(".*:", "");
        SubmittedJob gated;
        try (var kueue = new AdmissionPolicy(sandbox, "job", "gated", AdmissionPolicy.GATE)) {
            gated = sandbox.submit("gated", SPEC + "startTimeoutSeconds: 5");
            gated.awaitWaitingInTime("Queued", "gate");
        }
        SubmittedJob files = sandbox.submit("files", STEPS + ONE_EXECUTOR + "volumes: [{name: data, configMap: late}]");
        files.awaitWaitingInTime("VolumeNotReady", "configmap \"late\" not found");
        // This one meets its obstacles one after another.
        SubmittedJob job =
                sandbox.submit("hurdles", STEPS + ONE_EXECUTOR + """
                suspend: true
                volumes: [{name: data, configMap: words}, {name: more, claimName: data}]
                image: %s/croupier-executor:%s
                imagePullPolicy: Never
                pod: {serviceAccountName: late, nodeSelector: {pool: %s}}
                """.formatted(registry, tag, sandbox.namespace()));

        job.awaitWaitingInTime("Suspended", "");
        assertThat(job.children()).isEmpty();
        job.change("{\"suspend\": false}");
        job.awaitWaitingInTime("VolumeNotReady", "persistentvolumeclaim \"data\" not found");
        sandbox.createClaim("ReadWriteMany");
        job.awaitWaitingInTime("PodRejected", "serviceaccount \"late\" not found");
        sandbox.limitPods(0);
        sandbox.create("apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: late}");
        job.awaitWaitingInTime("QuotaExceeded", "exceeded quota: pods");
        CLIENT.resourceQuotas().inNamespace(sandbox.namespace()).delete();
        job.awaitWaitingInTime("Unschedulable", "didn't match Pod's node affinity/selector");
        CLIENT.nodes()
                .withName(Installation.nodes().get(0))
                .edit(node -> new NodeBuilder(node)
                        .editMetadata()
                        .addToLabels("pool", sandbox.namespace())
                        .endMetadata()
                        .build());
        job.awaitWaitingInTime("ImagePullFailed", registry);
        Machines.nameImagesAgain(tag, registry);

        SmallJobs.createWords(sandbox, "late");
        gated.awaitWaiting("Queued", "gate");
        CLIENT.resource(gated.awaitPod("driver"))
                .edit(pod -> new PodBuilder(pod)
                        .editSpec()
                        .withSchedulingGates(List.of())
                        .endSpec()
                        .build());

        List.of(gated, files, job).forEach(SmallJobs::awaitRight);
        assertThat(job.events())
                .contains(
                        "Resumed",
                        "VolumeNotReady",
                        "PodRejected",
                        "QuotaExceeded",
                        "Unschedulable",
                        "ImagePullFailed");
    }

    private static void assertFails(SubmittedJob job, String reason, String... words) {
        JobCondition failed = job.awaitFailed();
        assertThat(failed.reason()).isEqualTo(reason);
        assertThat(failed.message()).contains(words);
    }
}
