package dev.croupier.operator.leader;

import static java.util.Objects.requireNonNull;

import dev.croupier.operator.pods.Labels;
import dev.croupier.operator.settings.OperatorSettings;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the label by which the chart's Service selects the leader on this replica's pod, and off all others. */
public final class Traffic {
    private static final Logger LOG = LoggerFactory.getLogger(Traffic.class);
    private static final String RELEASE_LABEL = "app.kubernetes.io/instance";

    private final KubernetesClient client;
    private final OperatorSettings.Replica replica;
    private final String release;

    private Traffic(KubernetesClient client, OperatorSettings.Replica replica) {
        this.client = client;
        this.replica = replica;
        // Another release in this namespace has a leader of its own.
        release = requireNonNull(client.pods()
                .inNamespace(replica.namespace())
                .withName(replica.pod())
                .require()
                .getMetadata()
                .getLabels()
                .get(RELEASE_LABEL));
    }

    /**
     * Turns the Service to this pod, also away from a former leader that is frozen. It does so again and again, since a
     * former leader's last write may arrive at any time.
     *
     * @param client behind the {@link Fence}
     */
    public static void take(KubernetesClient client, OperatorSettings.Replica replica) {
        Chores.repeat("traffic", 5, new Traffic(client, replica)::relabel);
    }

    /** Takes the label off this replica's own pod, which needs no Lease. */
    static void giveUp(KubernetesClient client, OperatorSettings.Replica replica) {
        patch(client, replica, replica.pod(), Map.of("labels", Map.of(Labels.LEADER, "false")));
    }

    private void relabel() {
        client.pods()
                .inNamespace(replica.namespace())
                .withLabel(RELEASE_LABEL, release)
                .list()
                .getItems()
                .forEach(pod -> correct(pod.getMetadata()));
    }

    /** The version keeps a write that was long on its way from taking the label off a later leader. */
    private void correct(ObjectMeta pod) {
        boolean leads = pod.getName().equals(replica.pod());
        if (leads == Boolean.parseBoolean(pod.getLabels().get(Labels.LEADER))) {
            return;
        }
        Map<String, Object> metadata = new HashMap<>(Map.of("labels", Map.of(Labels.LEADER, String.valueOf(leads))));
        if (!leads) {
            metadata.put("resourceVersion", pod.getResourceVersion());
        }
        try {
            patch(client, replica, pod.getName(), metadata);
        } catch (KubernetesClientException refusal) {
            // A former leader's pod is often just going.
            LOG.info("Could not label {}: {}", pod.getName(), refusal.getMessage());
        }
    }

    private static void patch(
            KubernetesClient client, OperatorSettings.Replica replica, String pod, Map<String, Object> metadata) {
        client.pods()
                .inNamespace(replica.namespace())
                .withName(pod)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        client.getKubernetesSerialization().asJson(Map.of("metadata", metadata)));
    }
}
