package dev.croupier.e2e;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** The cluster that {@code KUBECONFIG} names, with the chart installed in the namespace {@code croupier}. */
final class Installation {
    static final KubernetesClient CLIENT = new KubernetesClientBuilder().build();

    /** A StorageClass that gives ReadWriteMany volumes. */
    static final String SHARED_CLASS = System.getenv().getOrDefault("E2E_SHARED_STORAGE_CLASS", "shared");

    private Installation() {}

    /** Waits far longer than a small job needs, even on a busy machine. */
    static ConditionFactory eventually(String what) {
        return await(what).pollInterval(Duration.ofMillis(250)).atMost(Duration.ofMinutes(3));
    }

    static String executorImage() {
        return operatorPods().get(0).getSpec().getContainers().get(0).getEnv().stream()
                .filter(variable -> variable.getName().equals("CROUPIER_EXECUTOR_IMAGE"))
                .findFirst()
                .orElseThrow()
                .getValue();
    }

    static String operatorLog() {
        return CLIENT.pods().resource(operatorPods().get(0)).getLog();
    }

    static void restartOperator() {
        Pod old = operatorPods().get(0);
        CLIENT.resource(old).delete();
        eventually("a new operator").until(() -> {
            List<Pod> pods = operatorPods();
            return pods.size() == 1
                    && !pods.get(0)
                            .getMetadata()
                            .getUid()
                            .equals(old.getMetadata().getUid())
                    && Readiness.isPodReady(pods.get(0));
        });
    }

    private static List<Pod> operatorPods() {
        return CLIENT.pods()
                .inNamespace("croupier")
                .withLabel("app.kubernetes.io/name", "croupier")
                .list()
                .getItems();
    }
}
