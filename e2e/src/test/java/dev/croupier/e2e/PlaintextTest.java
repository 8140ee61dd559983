package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlaintextTest {
    /** Opens HTTP/2 without TLS. A server that spoke it would answer with its settings, a frame that starts with 00. */
    private static final String GREETING =
            "printf 'PRI * HTTP/2.0\\r\\n\\r\\nSM\\r\\n\\r\\n' | nc -w 10 %s %d >answer && od -An -tx1 -N2 answer && echo closed";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theOperatorTheDriverAndTheShuffleServerRefusePlaintext() {
        Desk desk = new Desk(sandbox);
        GatedJob gated = new GatedJob(sandbox, desk, "held", 10, "");
        gated.awaitAt("map");
        Pod server = gated.job.awaitPod("shuffle-server");
        eventually("the server to listen")
                .until(() -> CLIENT.pods().resource(server).getLog().contains("Serving"));

        assertRefuses(desk, Installation.leader(), 7077);
        assertRefuses(desk, gated.job.awaitPod("driver"), 7078);
        assertRefuses(desk, server, 7078);
    }

    private static void assertRefuses(Desk desk, Pod pod, int port) {
        String address = CLIENT.resource(pod).get().getStatus().getPodIP();

        // 15 03 starts a TLS alert.
        assertThat(desk.run(GREETING.formatted(address, port)))
                .as(pod.getMetadata().getName())
                .matches("\\s*(15 03)?\\s*closed\\s*");
    }
}
