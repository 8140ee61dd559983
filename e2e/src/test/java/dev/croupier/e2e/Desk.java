package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.ByteArrayOutputStream;

/** A pod that stays beside a new ReadWriteMany claim {@code data}, to run many short scripts in it. */
final class Desk {
    private final Pod pod;

    /** It shares the node of the operator, which no test takes away. */
    Desk(Sandbox sandbox) {
        sandbox.createClaim("ReadWriteMany");
        String node = Installation.leader().getSpec().getNodeName();
        pod = sandbox.start(
                "sleep 86400",
                builder -> Sandbox.mountingData(builder)
                        .editSpec()
                        .addToNodeSelector("kubernetes.io/hostname", node)
                        .endSpec());
        eventually("the helper")
                .until(() -> Readiness.isPodReady(CLIENT.resource(pod).get()));
    }

    String run(String script) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (ExecWatch exec = CLIENT.pods()
                .resource(pod)
                .writingOutput(output)
                .writingError(output)
                .exec("sh", "-ec", "cd /data && " + script)) {
            assertThat(exec.exitCode().join()).as(() -> output.toString(UTF_8)).isZero();
        }
        return output.toString(UTF_8);
    }
}
