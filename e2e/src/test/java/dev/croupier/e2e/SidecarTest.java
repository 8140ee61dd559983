package dev.croupier.e2e;

import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A container that a service mesh puts first in a pod, and that never ends, hides nothing and holds nothing up. */
@EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
@Tag("extended")
class SidecarTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theOutcomeFollowsTheExecutorsOwnContainer() {
        String sleeper = """
                Object.spec.containers{name: 'mesh', image: '%s', command: ['sh', '-c', 'trap exit TERM; sleep 86400 & wait'], \
                securityContext: Object.spec.containers.securityContext{allowPrivilegeEscalation: false, \
                capabilities: Object.spec.containers.securityContext.capabilities{drop: ['ALL']}}}\
                """.formatted(Installation.executorImage());
        SmallJobs.createWords(sandbox, "words");
        try (var mesh = new AdmissionPolicy(
                sandbox,
                "role",
                "executor",
                "JSONPatch{op: 'add', path: '/spec/containers/0', value: " + sleeper + "}")) {
            SubmittedJob good = sandbox.submit("good", SmallJobs.SPEC);
            SubmittedJob bad =
                    sandbox.submit("bad", """
                    volumes: [{name: jars, configMap: %s}]
                    program: {className: %s, jars: [jars/program.jar]}
                    executors: {memory: 512Mi}
                    maxTaskAttempts: 1
                    """.formatted(sandbox.jarOf(Quitter.class), Quitter.class.getName()));

            assertThat(SmallJobs.awaitRight(good).completionTime()).isNotNull();
            assertThat(bad.awaitFailed().message()).contains("exit status 1");
            for (SubmittedJob job : List.of(good, bad)) {
                job.awaitOnlyTheDriverLeft();
                assertThat(job.history())
                        .filteredOn(pod -> label(pod, "role").equals("executor"))
                        .extracting(pod -> pod.getSpec().getContainers().get(0).getName())
                        .containsOnly("mesh");
            }
        }
    }
}
