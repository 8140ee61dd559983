package dev.croupier.e2e;

import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that runs out of memory or disk gets more if it may, and otherwise ends soon and says which. */
class ExhaustionTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aTaskThatIsKilledForMemoryGetsALargerPodUpToTheLimit() {
        SubmittedJob large = leak("large", 600);
        SubmittedJob endless = leak("endless", 1_000_000);

        large.awaitComplete();
        assertThat(executorSizes(large)).containsExactly("512Mi", "1Gi");

        JobCondition failed = endless.awaitFailed();
        assertThat(failed.reason()).isEqualTo("OutOfMemory");
        assertThat(failed.message())
                .contains("OOMKilled", "executors.maxMemory", "1Gi")
                .containsIgnoringCase("stage 0");
        assertThat(executorSizes(endless)).containsExactly("512Mi", "1Gi");
        endless.awaitOnlyTheDriverLeft();
    }

    @Test
    void aJvmThatCannotStartFailsTheJobWithItsOwnWords() {
        SubmittedJob job = sandbox.submit("flag", """
                steps: [{read: {path: data/a.txt}}, {show: 1}]
                pod: {env: [{name: JAVA_TOOL_OPTIONS, value: '-XX:+NoSuchFlag'}]}
                """);

        assertThat(job.awaitFailed().message()).contains("NoSuchFlag");
        assertThat(job.history().stream()
                        .filter(pod -> label(pod, "role").equals("driver"))
                        .map(pod -> label(pod, "id"))
                        .distinct())
                .hasSize(3);
    }

    @Test
    @EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
    void aFullShuffleVolumeIsNamed() {
        sandbox.create("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: seed}\ndata: {seed.txt: a}");
        SubmittedJob job = sandbox.submit("full", """
                volumes: [{name: data, configMap: seed}]
                executors: {max: 1, memory: 512Mi}
                shuffle: {size: 1Mi, storageClassName: memory}
                steps:
                  - read: {path: data/seed.txt}
                  - select: ["unnest(range(200000)) AS id"]
                  - select: ["md5(id::VARCHAR) AS noise"]
                  - repartition: {partitions: 2}
                  - aggregate: {compute: ["max(noise) AS last"]}
                  - show: 1
                """);

        JobCondition failed = job.awaitFailed();
        assertThat(failed.reason()).as(failed.message()).isEqualTo("DiskFull");
        assertThat(failed.message()).contains("shuffle.size");
        job.awaitOnlyTheDriverLeft();
    }

    private SubmittedJob leak(String name, int mebibytes) {
        return sandbox.submit(
                name, """
                volumes: [{name: jars, configMap: %s}]
                program: {className: %s, jars: [jars/program.jar], args: ['%d']}
                executors: {memory: 512Mi}
                """.formatted(sandbox.jarOf(NativeLeak.class), NativeLeak.class.getName(), mebibytes));
    }

    private static List<String> executorSizes(SubmittedJob job) {
        return job.history().stream()
                .filter(pod -> label(pod, "role").equals("executor"))
                .map(Pod::getSpec)
                .map(spec -> spec.getContainers()
                        .get(0)
                        .getResources()
                        .getLimits()
                        .get("memory")
                        .toString())
                .distinct()
                .toList();
    }
}
