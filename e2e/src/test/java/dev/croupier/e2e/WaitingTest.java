package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever holds a job up is in its Running condition, in the cluster's words. */
class WaitingTest {
    private static final String STEPS = """
            steps:
              - read: {path: data/words.txt, minPartitions: 2}
              - aggregate: {by: [line], compute: ['count(*) AS total'], partitions: 2}
              - show: 5
            """;
    private static final String WORDS = """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: words}
            data: {words.txt: "ace\\nace\\nace"}
            """;
    private static final String READS_WORDS = "volumes: [{name: data, configMap: words}]\nexecutors: {memory: 512Mi}\n";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachObstacleIsNamedAndTheJobCanStillBeDeleted() {
        sandbox.create(WORDS);
        SubmittedJob image = submit("image", "image: localhost/absent:1\nimagePullPolicy: Never");
        SubmittedJob node = submit("node", "pod: {nodeSelector: {pool: absent}}");
        SubmittedJob account = submit("account", "pod: {serviceAccountName: absent}");
        SubmittedJob keys = submit("keys", "pod: {envFrom: [{secretRef: {name: absent}}]}");
        SubmittedJob claim = submit("claim", "volumes: [{name: data, claimName: absent}]");
        SubmittedJob files = submit("files", "volumes: [{name: data, configMap: absent}]");
        SubmittedJob storage = submit("storage", READS_WORDS + "shuffle: {storageClassName: absent}");

        image.awaitWaiting("ImagePullFailed", "localhost/absent:1");
        node.awaitWaiting("Unschedulable", "didn't match Pod's node affinity/selector");
        account.awaitWaiting("PodRejected", "serviceaccount \"absent\" not found");
        keys.awaitWaiting("PodRejected", "secret \"absent\" not found");
        claim.awaitWaiting("VolumeNotReady", "persistentvolumeclaim \"absent\" not found");
        files.awaitWaiting("VolumeNotReady", "configmap \"absent\" not found");
        storage.awaitWaiting("VolumeNotReady", "\"absent\" not found");

        List<SubmittedJob> jobs = List.of(image, node, account, keys, claim, files, storage);
        jobs.forEach(job -> job.resource().delete());
        eventually("the clean-up")
                .untilAsserted(
                        () -> assertThat(jobs).flatMap(SubmittedJob::children).isEmpty());
    }

    @Test
    void aJobWaitsForQuotaAndSpendsNoAttemptOnIt() {
        sandbox.create(WORDS);
        // Pods get no CPU limit unless, as here, the namespace insists on one.
        sandbox.create("apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: cpu}\nspec: {hard: {limits.cpu: '8'}}");
        sandbox.limitPods(1);
        SubmittedJob job = submit("quota", READS_WORDS);
        job.awaitWaiting("QuotaExceeded", "exceeded quota: pods");

        CLIENT.resourceQuotas()
                .inNamespace(sandbox.namespace())
                .withName("pods")
                .delete();

        assertThat(job.awaitComplete().stages())
                .isNotEmpty()
                .allMatch(stage -> stage.tasks().failed() == 0);
        assertThat(SubmittedJob.counts(job.driverLog())).isEqualTo(Map.of("ace", 3L));
    }

    private SubmittedJob submit(String name, String settings) {
        return sandbox.submit(name, STEPS + settings);
    }
}
