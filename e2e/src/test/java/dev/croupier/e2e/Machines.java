package dev.croupier.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Faults that no API can cause, and so only the cluster of {@code e2e/cluster} has. */
final class Machines {
    /** Set by {@code e2e/cluster env}. */
    static final String VARIABLE = "E2E_TEST_CLUSTER";

    private Machines() {}

    static void cutPower(String node) {
        run(System.getenv(VARIABLE), "kill-node", number(node));
    }

    static void restorePower(String node) {
        run(System.getenv(VARIABLE), "start-node", number(node));
    }

    static void freeze(Pod pod) {
        run(System.getenv(VARIABLE), "pause", number(pod.getSpec().getNodeName()), containerId(pod));
    }

    static void thaw(Pod pod) {
        run(System.getenv(VARIABLE), "resume", number(pod.getSpec().getNodeName()), containerId(pod));
    }

    /** Gives both images of this tag a name in another registry, as if a new release had been loaded. */
    static void nameImagesAgain(String tag, String registry) {
        for (String image : List.of("/croupier-operator:", "/croupier-executor:")) {
            run(System.getenv(VARIABLE), "tag", "localhost" + image + tag, registry + image + tag);
        }
    }

    static void run(String... command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String number(String node) {
        return node.substring("node".length());
    }

    private static String containerId(Pod pod) {
        return pod.getStatus().getContainerStatuses().get(0).getContainerID().replace("containerd://", "");
    }
}
