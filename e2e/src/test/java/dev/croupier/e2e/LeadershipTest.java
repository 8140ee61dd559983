package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One job lives through an upgrade of the chart, and through a leader that freezes and comes back. */
@EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
class LeadershipTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final String image = Installation.executorImage();

    @AfterEach
    void undoTheUpgrade() {
        upgrade("replicas=1", "image.registry=localhost");
    }

    @Test
    void aJobKeepsItsImageAndItsWorkWhileTheOperatorChanges() {
        GatedJob gated = new GatedJob(sandbox, new Desk(sandbox), "sums", 1_000, "");
        SubmittedJob job = gated.job;
        gated.awaitAt("map");

        Machines.nameImagesAgain(image.substring(image.lastIndexOf(':') + 1), "localhost/next");
        upgrade("replicas=2", "image.registry=localhost/next");
        assertThat(Installation.executorImage()).isNotEqualTo(image);
        gated.interruptAt("map", () -> job.kill("executor"));

        Pod former = Installation.leader();
        Machines.freeze(former);
        try {
            Installation.awaitLeaderOtherThan(former);
            gated.open("map");
            gated.awaitAt("fold");
            // The former leader does not know this executor, and would remove it.
            gated.interruptAt("fold", () -> job.kill("executor"));
        } finally {
            Machines.thaw(former);
        }
        eventually("the former leader to exit")
                .until(() -> CLIENT.resource(former)
                                .get()
                                .getStatus()
                                .getContainerStatuses()
                                .get(0)
                                .getRestartCount()
                        > 0);
        ShuffleJobStatus status = gated.finish();

        assertThat(gated.runs())
                .hasSize(6)
                .allSatisfy((task, runs) -> assertThat(runs).as(task).isOne());
        assertThat(job.history().stream().map(pod -> label(pod, "id")).distinct())
                .as("a driver, a server and three executors")
                .hasSize(5);
        assertThat(status.image()).isEqualTo(image);
        assertThat(job.history())
                .extracting(pod -> pod.getSpec().getContainers().get(0).getImage())
                .containsOnly(image);
    }

    private static void upgrade(String... values) {
        Machines.run(
                "helm",
                "upgrade",
                "croupier",
                "../helm/croupier",
                "--namespace",
                "croupier",
                "--reuse-values",
                "--wait",
                "--set",
                String.join(",", values));
    }
}
