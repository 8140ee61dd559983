package dev.croupier.e2e;

import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.StageStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a job gets when it says nothing of reuse or of shuffle volumes. */
class StagePodsTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Each of the two hashes 8 GB, which takes little room on the volumes. */
    @Test
    void twoLongStagesRunInDifferentPodsOnBothNodesAndAShortOneBorrows() {
        sandbox.create("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: seed}\ndata: {seed.txt: \""
                + "line\\n".repeat(64) + "\"}");
        SubmittedJob job = sandbox.submit("long", """
                volumes: [{name: data, configMap: seed}]
                executors: {max: 2, memory: 1Gi}
                steps:
                  - read: {path: data/seed.txt, minPartitions: 16}
                  - select: ["unnest(range(32000)) AS id"]
                  - select: ["repeat(md5(id::VARCHAR), 125) AS long"]
                  - select: [long, md5(long) AS digest]
                  - repartition: {partitions: 16}
                  - aggregate: {compute: ["count_if(md5(long) = digest) AS whole"]}
                  - show: 1
                """);

        List<StageStatus> stages = job.awaitComplete(Duration.ofMinutes(5)).stages();

        assertThat(job.driverLog()).contains("2048000");
        assertThat(stages)
                .map(StageStatus::executors)
                .map(StageStatus.Executors::borrowed)
                .containsExactly(0, 0, 1);
        for (String stage : List.of("0", "1")) {
            assertThat(job.history().stream()
                            .filter(pod -> stage.equals(label(pod, "stage")))
                            .map(pod -> pod.getSpec().getNodeName())
                            .filter(Objects::nonNull)
                            .distinct())
                    .as("the nodes of stage " + stage)
                    .hasSize(2);
        }
        assertThat(stages.get(1).remoteBytes())
                .isBetween(stages.get(0).bytesOut() / 4, stages.get(0).bytesOut());
        job.awaitOnlyTheDriverLeft();
    }
}
