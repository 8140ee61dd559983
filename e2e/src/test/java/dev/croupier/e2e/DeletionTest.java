package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.TaskReport;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.JobKey;
import dev.croupier.protocol.Transport;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job can be deleted at any moment, and nothing of it stays or reaches its successor. */
class DeletionTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aJobOfTheSameNameOwesNothingToTheOneThatWasDeletedInMidMap() throws IOException {
        Desk desk = new Desk(sandbox);
        GatedJob old = new GatedJob(sandbox, desk, "nightly", 500, "");
        old.awaitAt("map");
        List<String> oldChildren = old.job.children();
        JobIdentity oldIdentity = identityOf(old.job);
        String oldBuild = desk.run("printf %s \"$CROUPIER_BUILD\"");
        report(oldIdentity, oldBuild);

        old.job.resource().delete();
        GatedJob next = new GatedJob(sandbox, desk, "nightly", 1_000, "");
        old.open("map", "fold", "write");
        next.awaitAt("map");

        assertThatThrownBy(() -> report(oldIdentity, oldBuild)).isInstanceOf(StatusRuntimeException.class);
        next.finish();
        assertThat(next.job.children()).doesNotContainAnyElementsOf(oldChildren);
        assertThat(next.runs()).hasSize(6);
    }

    @Test
    void aNamespaceGoesWithItsRunningJobEvenWhenThereIsNoOperator() {
        new GatedJob(sandbox, new Desk(sandbox), "sums", 1_000, "").open("map", "fold", "write");
        SubmittedJob job = new SubmittedJob(sandbox, "sums");
        job.awaitPod("shuffle-server");

        Installation.withoutOperator(() -> {
            CLIENT.namespaces().withName(sandbox.namespace()).delete();
            eventually("the namespace to go")
                    .until(() ->
                            CLIENT.namespaces().withName(sandbox.namespace()).get() == null);
        });
    }

    private static void report(JobIdentity identity, String build) throws IOException {
        try (LocalPortForward port =
                CLIENT.pods().resource(Installation.leader()).portForward(7077, InetAddress.getLoopbackAddress(), 0)) {
            ManagedChannel channel = Transport.channel(new Address("127.0.0.1", port.getLocalPort()), identity, build);
            try {
                var unused = ExecutorServiceGrpc.newBlockingStub(channel)
                        .withDeadlineAfter(60, SECONDS)
                        .reportTask(TaskReport.newBuilder()
                                .setExecutorId("late")
                                .setAttemptId("late")
                                .setDisrupted("late")
                                .build());
            } finally {
                channel.shutdownNow();
            }
        }
    }

    private JobIdentity identityOf(SubmittedJob job) {
        Secret secret = CLIENT.secrets()
                .inNamespace(sandbox.namespace())
                .withLabel("croupier.dev/job", job.name())
                .list()
                .getItems()
                .get(0);
        return new JobIdentity(job.resource().get().getMetadata().getUid(), text(secret, "token"))
                .withKey(JobKey.parse(text(secret, "certificate"), text(secret, "private-key")));
    }

    private static String text(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().get(key)), UTF_8);
    }
}
