package dev.croupier.operator.leader;

import dev.croupier.operator.settings.OperatorSettings;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Elects the one replica that runs jobs. The chart's Service selects a label that only the leader's pod has, so a job's
 * pods reach no other. A replica that loses the Lease exits, and comes back as a standby.
 */
public final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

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
    public Leadership(KubernetesClient client, OperatorSettings.Replica replica) {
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

    public Fence fence() {
        return fence;
    }

    /** Stands by until this replica is the leader. */
    public void awaitElection() {
        // A container that restarts finds the label that it gave its pod before.
        Traffic.giveUp(client, replica);
        var unused = elector.start().whenComplete((nothing, failure) -> stepDown());
        elected.join();
    }

    /** Hands over at once, so that the next leader need not wait for the Lease to run out. */
    public void resign() {
        fence.close();
        Traffic.giveUp(client, replica);
        elector.release();
    }

    private void stepDown() {
        LOG.info("No longer the leader: exiting");
        Runtime.getRuntime().halt(fence.isClosed() ? 0 : 1);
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
        private final Renewals renewals = new Renewals(System::nanoTime);

        FencingLock() {
            super(leaseMetadata(), replica.pod());
        }

        @Override
        public synchronized @Nullable LeaderElectionRecord get(KubernetesClient client) {
            LeaderElectionRecord read = super.get(client);
            return read == null ? null : renewals.byOurClock(read, ZonedDateTime.now(ZoneOffset.UTC));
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
