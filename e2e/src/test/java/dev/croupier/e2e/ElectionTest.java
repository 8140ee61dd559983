package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class ElectionTest {
    @Test
    void aLeaderWhoseLabelWasTakenGetsItBack() {
        Pod leader = Installation.leader();

        CLIENT.resource(leader)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"labels\": {\"croupier.dev/leader\": \"false\"}}}");

        assertThat(Installation.leader().getMetadata().getUid())
                .isEqualTo(leader.getMetadata().getUid());
    }

    @Test
    void theLeaseOfAHolderWithASlowClockIsTakenOnlyOnceItIsNoLongerRenewed() {
        Pod former = Installation.leader();
        Resource<Lease> lease = CLIENT.leases().inNamespace("croupier").withName("croupier");
        renew(lease);
        CLIENT.resource(former).delete();

        eventually("a new replica to stand by")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    String holder = lease.get().getSpec().getHolderIdentity();
                    assertThat(holder).isEqualTo("slow");
                    renew(lease);
                    return Installation.operatorPods().stream()
                            .filter(pod -> !pod.isMarkedForDeletion() && Readiness.isPodReady(pod))
                            .anyMatch(
                                    pod -> CLIENT.pods().resource(pod).getLog().contains("The leader is slow"));
                });
        assertThat(lease.get().getSpec().getHolderIdentity()).isEqualTo("slow");

        Installation.awaitLeaderOtherThan(former);
    }

    private static void renew(Resource<Lease> lease) {
        String anHourAgo =
                Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS).toString();
        lease.patch(
                PatchContext.of(PatchType.JSON_MERGE),
                "{\"spec\": {\"holderIdentity\": \"slow\", \"renewTime\": \"%s\"}}"
                        .formatted(anHourAgo.replace("Z", ".000000Z")));
    }
}
