package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs that together want more than a quota gives take turns, and all get through. */
class CrowdingTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void createTheInput() {
        SmallJobs.createWords(sandbox, "words");
    }

    @Test
    @Tag("extended")
    void tenJobsCompleteUnderAQuotaThatFitsOne() {
        sandbox.limitPods(3);

        List<SubmittedJob> jobs = IntStream.range(0, 10)
                .mapToObj(number -> sandbox.submit("job-" + number, SmallJobs.SPEC))
                .toList();

        jobs.get(9).awaitWaiting("Queued", "goes first");
        jobs.forEach(SmallJobs::awaitRight);
    }

    @Test
    @Tag("extended")
    @EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
    void ofTwoJobsWhoseExecutorsAreGatedTheYoungerMakesRoom() {
        SubmittedJob older;
        SubmittedJob younger;
        try (var queue = new AdmissionPolicy(sandbox, "role", "executor", AdmissionPolicy.GATE)) {
            older = sandbox.submit("older", SmallJobs.SPEC);
            older.awaitWaiting("Queued", "gate");
            younger = sandbox.submit("younger", SmallJobs.SPEC);

            younger.awaitWaiting("Queued", "an older job");
            eventually("its pods to go").until(() -> younger.pods().isEmpty());
        }
        older.pods().stream()
                .filter(pod -> !pod.getSpec().getSchedulingGates().isEmpty())
                .forEach(pod -> CLIENT.resource(pod)
                        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"schedulingGates\": null}}"));

        SmallJobs.awaitRight(older);
        SmallJobs.awaitRight(younger);
    }

    @Test
    void jobsThatEachWantTheWholeQuotaFinishInWaves() {
        // Pods get no CPU limit unless, as here, the namespace insists on one.
        sandbox.create("""
                apiVersion: v1
                kind: ResourceQuota
                metadata: {name: limits}
                spec: {hard: {limits.cpu: '8', limits.memory: 2Gi}}
                """);
        sandbox.limitPods(4);
        String spec =
                SmallJobs.STEPS.replace(": 2}", ": 4}") + SmallJobs.READS_WORDS + "executors: {max: 4, memory: 512Mi}";

        // Names that begin with a digit, hold a dot, and differ only in their 63rd character.
        List<SubmittedJob> jobs = List.of(
                sandbox.submit("7up.daily", spec),
                sandbox.submit("n".repeat(62) + "a", spec),
                sandbox.submit("n".repeat(62) + "b", spec));

        jobs.forEach(SmallJobs::awaitRight);
    }
}
