package dev.croupier.operator;

import dev.croupier.operator.pods.Labels;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Elects the one replica that runs jobs. The chart's Service selects a label that only the leader's pod has, so a job's
 * pods reach no other. A replica that loses the Lease exits, and comes back as a standby.
 */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    private static final String RELEASE_LABEL = "app.kubernetes.io/instance";

    // The defaults of Kubernetes' own controllers.
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final OperatorSettings.Replica replica;
    private final Fence fence = new Fence(RENEW_DEADLINE, System::nanoTime, this::stepDown);
    private final CompletableFuture<Void> elected = new CompletableFuture<>();
    private final LeaderElector elector;

    /** @param client for the election alone, and so not behind the fence */
    Leadership(KubernetesClient client, OperatorSettings.Replica replica) {
        this.client = client;
        this.replica = replica;
        elector = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(replica.lease())
                        .withLock(new FencingLock())
                        .withLeaseDuration(LEASE)
                        .withRenewDeadline(RENEW_DEADLINE)
                        .withRetryPeriod(RETRY)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> elected.complete(null),
                                this::stepDown,
                                leader -> LOG.info("The leader is {}", leader)))
                        .build())
                .build();
    }

    Fence fence() {
        return fence;
    }

    /** Stands by until this replica is the leader. */
    void awaitElection() {
        // A container that restarts finds the label that it gave its pod before.
        label(replica.pod(), false);
        var unused = elector.start().whenComplete((nothing, failure) -> stepDown());
        elected.join();
    }

    /** Turns the Service to this pod, also away from a former leader that is frozen and cannot do so itself. */
    void takeTraffic() {
        // Another release in this namespace has a leader of its own.
        String release = client.pods()
                .inNamespace(replica.namespace())
                .withName(replica.pod())
                .require()
                .getMetadata()
                .getLabels()
                .get(RELEASE_LABEL);
        for (Pod pod : client.pods()
                .inNamespace(replica.namespace())
                .withLabel(RELEASE_LABEL, release)
                .withLabel(Labels.LEADER, "true")
                .list()
                .getItems()) {
            try {
                label(pod.getMetadata().getName(), false);
            } catch (KubernetesClientException refusal) {
                // A former leader's pod is often just going.
                if (refusal.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                    throw refusal;
                }
            }
        }
        label(replica.pod(), true);
    }

    /** Hands over at once, so that the next leader need not wait for the Lease to run out. */
    void resign() {
        fence.close();
        label(replica.pod(), false);
        elector.release();
    }

    private void stepDown() {
        LOG.info("No longer the leader: exiting");
        Runtime.getRuntime().halt(fence.isClosed() ? 0 : 1);
    }

    private void label(String pod, boolean leader) {
        client.pods()
                .inNamespace(replica.namespace())
                .withName(pod)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"labels\": {\"" + Labels.LEADER + "\": \"" + leader + "\"}}}");
    }

    /** The chart's ServiceAccount has the Lease's name and owns it, so that uninstalling removes both. */
    private ObjectMeta leaseMetadata() {
        ServiceAccount owner = client.serviceAccounts()
                .inNamespace(replica.namespace())
                .withName(replica.lease())
                .require();
        return new ObjectMetaBuilder()
                .withNamespace(replica.namespace())
                .withName(replica.lease())
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .endOwnerReference()
                .build();
    }

    private final class FencingLock extends LeaseLock {
        FencingLock() {
            super(leaseMetadata(), replica.pod());
        }

        @Override
        public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
            fence.renew(() -> super.create(client, record));
        }

        @Override
        public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
            fence.renew(() -> super.update(client, record));
        }
    }
}
