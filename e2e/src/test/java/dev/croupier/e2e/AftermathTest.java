package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a job leaves on the claims that it reads and shuffles through, and what a backup of it does. */
@EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
class AftermathTest {
    private static final String MAP_FILES = "find . -name '*.map*'";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @AfterEach
    void deleteTheRetainedVolume() {
        CLIENT.persistentVolumes().withName(sandbox.namespace()).delete();
    }

    @Test
    void aClaimThatIsOnlyReadKeepsItsGroupsAndModes() {
        sandbox.createClaim("ReadWriteOnce");
        String look = "stat -c '%n %g %a' . words.txt";
        String before = asAnotherTeam("echo ace > words.txt; chmod 644 words.txt; " + look, false);

        sandbox.submit("reader", SmallJobs.STEPS + SmallJobs.ONE_EXECUTOR + "volumes: [{name: data, claimName: data}]")
                .awaitComplete();

        assertThat(asAnotherTeam(look, true)).contains("words.txt 1000 644").isEqualTo(before);
    }

    @Test
    void aJobPublishesPastItsDeadlineLeavesNoShuffleRowsAndStaysFinishedWhenRestored() {
        Desk desk = new Desk(sandbox);
        desk.run("echo seed > seed.txt");
        SubmittedJob job = sandbox.submit("daily", retainingShuffles() + SmallJobs.ONE_EXECUTOR + """
                volumes: [{name: data, claimName: data}]
                steps:
                  - read: {path: data/seed.txt}
                  - select: ["unnest(range(3000)) AS id"]
                  - select: [id, "id % 300 AS p"]
                  - repartition: {by: [p], partitions: 2}
                  - write: {path: data/out, format: csv, partitionBy: [p], mode: append}
                """);
        eventually("the commit point")
                .pollInterval(Duration.ofMillis(5))
                .until(
                        job::status,
                        now -> now.finished()
                                || now.holding(JobCondition.PUBLISHING).isPresent());
        job.change("{\"activeDeadlineSeconds\": 1}");

        ShuffleJobStatus ended = job.awaitComplete();
        job.awaitOnlyTheDriverLeft();
        assertThat(desk.run(MAP_FILES)).isEmpty();

        ShuffleJob backup = job.resource().get();
        job.resource().delete();
        backup.setStatus(null);
        backup.setMetadata(new ObjectMetaBuilder()
                .withName("daily")
                .withAnnotations(backup.getMetadata().getAnnotations())
                .build());
        CLIENT.resource(backup).inNamespace(sandbox.namespace()).create();

        assertThat(job.awaitComplete().completionTime()).isEqualTo(ended.completionTime());
        assertThat(job.status().outputs()).isEqualTo(ended.outputs());
        assertThat(desk.run("cat out/p=*/part-* | grep -c '^[0-9]'").strip()).isEqualTo("3000");
    }

    @Test
    void aJobThatIsDeletedMidwayLeavesNoShuffleRows() {
        Desk desk = new Desk(sandbox);
        GatedJob gated = new GatedJob(sandbox, desk, "sums", 1_000, retainingShuffles());
        gated.open("map");
        gated.awaitAt("fold");
        String server = gated.job.awaitPod("shuffle-server").getMetadata().getName();
        eventually("the server to serve")
                .ignoreExceptions()
                .until(() -> CLIENT.pods()
                        .inNamespace(sandbox.namespace())
                        .withName(server)
                        .getLog()
                        .contains("Serving"));
        assertThat(desk.run(MAP_FILES)).isNotEmpty();

        gated.job.resource().delete();

        eventually("the volume to be emptied").until(() -> desk.run(MAP_FILES).isEmpty());
    }

    /** A class with one volume, which is retained, and is the very folder of the claim {@code data}. */
    private String retainingShuffles() {
        String name = sandbox.namespace();
        String bound = CLIENT.persistentVolumeClaims()
                .inNamespace(name)
                .withName("data")
                .get()
                .getSpec()
                .getVolumeName();
        CLIENT.resource(new PersistentVolumeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .withNewSpecLike(
                                CLIENT.persistentVolumes().withName(bound).get().getSpec())
                        .withClaimRef(null)
                        .withStorageClassName(name)
                        .withPersistentVolumeReclaimPolicy("Retain")
                        .endSpec()
                        .build())
                .create();
        return "shuffle: {size: 1Gi, accessMode: ReadWriteMany, storageClassName: " + name + "}\n";
    }

    private String asAnotherTeam(String script, boolean readOnly) {
        return sandbox.shell(script, helper -> {
            Pod pod = helper.build();
            pod.getSpec().getSecurityContext().setFsGroup(1000L);
            pod.getSpec().getVolumes().get(0).getPersistentVolumeClaim().setReadOnly(readOnly);
            return new PodBuilder(pod);
        });
    }
}
