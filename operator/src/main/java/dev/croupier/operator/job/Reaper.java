package dev.croupier.operator.job;

import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.PodStates;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the pods that a dead node will never confirm as stopped. Each would hold its claims, its share of a quota and
 * its namespace for ever, also after its job is deleted. Should one still run, the coordinator no longer listens to it.
 */
final class Reaper {
    private static final Logger LOG = LoggerFactory.getLogger(Reaper.class);

    private Reaper() {}

    static void removeOverdue(KubernetesClient client, Stream<Pod> pods) {
        pods.filter(pod -> Children.belongsToAJob(pod) && PodStates.hasOutstayedItsGrace(pod, Instant.now()))
                .forEach(pod -> remove(client, pod));
    }

    private static void remove(KubernetesClient client, Pod pod) {
        String name = pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
        try {
            client.resource(pod).withGracePeriod(0).delete();
            LOG.info(
                    "Removed {}, whose node {} does not answer",
                    name,
                    pod.getSpec().getNodeName());
        } catch (KubernetesClientException refusal) {
            LOG.warn("Could not remove {}: {}", name, refusal.getMessage());
        }
    }
}
