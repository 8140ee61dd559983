package dev.croupier.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** The cluster that {@code KUBECONFIG} names, with the chart installed in the namespace {@code croupier}. */
final class Installation {
    static final KubernetesClient CLIENT = new KubernetesClientBuilder().build();

    /** A StorageClass that gives ReadWriteMany volumes. */
    static final String SHARED_CLASS = System.getenv().getOrDefault("E2E_SHARED_STORAGE_CLASS", "shared");

    /** A heartbeat is missed for a minute, and then a volume for two. */
    static final Duration LOST_NODE_PATIENCE = Duration.ofMinutes(6);

    private Installation() {}

    /** Waits far longer than a small job needs, even on a busy machine. */
    static ConditionFactory eventually(String what) {
        return await(what).pollInterval(Duration.ofMillis(250)).atMost(Duration.ofMinutes(3));
    }

    static String executorImage() {
        return leader().getSpec().getContainers().get(0).getEnv().stream()
                .filter(variable -> variable.getName().equals("CROUPIER_EXECUTOR_IMAGE"))
                .findFirst()
                .orElseThrow()
                .getValue();
    }

    static String operatorLog() {
        return CLIENT.pods().resource(leader()).getLog();
    }

    static Pod leader() {
        return eventually("a leader")
                .until(Installation::leaders, pods -> pods.size() == 1)
                .get(0);
    }

    /** Returns once the old operator is gone and a new one has the jobs. */
    static void restartOperator() {
        Pod old = leader();
        CLIENT.resource(old).delete();
        awaitLeaderOtherThan(old);
    }

    static void awaitLeaderOtherThan(Pod old) {
        eventually("a new leader")
                .until(() -> !leader().getMetadata()
                        .getUid()
                        .equals(old.getMetadata().getUid()));
    }

    static void withoutOperator(Runnable test) {
        var deployment = CLIENT.apps().deployments().inNamespace("croupier").withName("croupier");
        int replicas = deployment.get().getSpec().getReplicas();
        deployment.scale(0);
        try {
            eventually("the operator to go").until(() -> operatorPods().isEmpty());
            test.run();
        } finally {
            deployment.scale(replicas);
            leader();
        }
    }

    static List<String> nodes() {
        List<String> nodes = CLIENT.nodes().list().getItems().stream()
                .filter(node -> node.getSpec().getTaints().isEmpty())
                .map(node -> node.getMetadata().getName())
                .toList();
        assertThat(nodes).as("untainted nodes").hasSizeGreaterThan(1);
        return nodes;
    }

    private static List<Pod> leaders() {
        return operatorPods().stream()
                .filter(pod -> !pod.isMarkedForDeletion() && "true".equals(SubmittedJob.label(pod, "leader")))
                .toList();
    }

    static List<Pod> operatorPods() {
        return CLIENT.pods()
                .inNamespace("croupier")
                .withLabel("app.kubernetes.io/name", "croupier")
                .list()
                .getItems();
    }
}
