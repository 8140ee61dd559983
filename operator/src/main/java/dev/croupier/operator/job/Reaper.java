package dev.croupier.operator.job;

import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.PodStates;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the pods that a dead node will never confirm as stopped. Each would hold its claims, its share of a quota and
 * its namespace for ever, also after its job is deleted. Should one still run, the coordinator no longer listens to it.
 */
final class Reaper extends TimerTask {
    private static final Logger LOG = LoggerFactory.getLogger(Reaper.class);
    private static final long INTERVAL_MILLIS = 2_000;

    private final KubernetesClient client;
    private final Supplier<Stream<Pod>> pods;

    private Reaper(KubernetesClient client, Supplier<Stream<Pod>> pods) {
        this.client = client;
        this.pods = pods;
    }

    static void start(KubernetesClient client, Supplier<Stream<Pod>> pods) {
        new Timer("reaper", true).schedule(new Reaper(client, pods), INTERVAL_MILLIS, INTERVAL_MILLIS);
    }

    @Override
    public void run() {
        Instant now = Instant.now();
        pods.get()
                .filter(pod -> Children.belongsToAJob(pod) && PodStates.hasOutstayedItsGrace(pod, now))
                .forEach(this::remove);
    }

    private void remove(Pod pod) {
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
