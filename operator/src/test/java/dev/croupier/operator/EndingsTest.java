package dev.croupier.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Jobs;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EndingsTest {
    private static final String SPEC = "parameters: {a: '1', b: '2'}\nsteps: [{read: {path: data/in}}, {show: 1}]\n";
    private static final ShuffleJobStatus ENDED = new KubernetesSerialization().unmarshal("""
            conditions: [{type: Complete, status: 'True'}, {type: Finished, status: 'True'}]
            completionTime: '2026-01-01T00:00:00Z'
            driverPod: gone
            outputs: [{path: data/out, rows: 3}]
            """, ShuffleJobStatus.class);

    private final String record = Endings.record(Jobs.job(SPEC), ENDED);

    @Test
    void aRestoredJobHasEndedAsItHad() {
        ShuffleJob restored = annotated(SPEC.replace("a: '1', b: '2'", "b: '2', a: '1'") + "suspend: true", record);
        restored.getMetadata().setUid("another");
        restored.getMetadata().setNamespace("elsewhere");

        ShuffleJobStatus status = Endings.recorded(restored).orElseThrow();

        assertThat(status.conditions()).isEqualTo(ENDED.conditions());
        assertThat(status.outputs()).isEqualTo(ENDED.outputs());
        assertThat(status.completionTime()).isEqualTo(ENDED.completionTime());
        assertThat(status.driverPod()).isNull();
    }

    @Test
    void aRecordInAnExistingBackupStillCounts() {
        String stored = """
                {"job": "0971febc-ca90-339d-aa15-6f4d19cf17b4", "status": {"conditions": [{"type": "Finished", "status": "True"}]}}""";

        assertThat(Endings.recorded(annotated(SPEC, stored))).isPresent();
    }

    @Test
    void aCopyWithAnotherNameOrOtherWorkRuns() {
        ShuffleJob renamed = annotated(SPEC, record);
        renamed.getMetadata().setName("again");

        assertThat(Endings.recorded(renamed)).isEmpty();
        assertThat(Endings.recorded(annotated(SPEC.replace("'2'", "'3'"), record)))
                .isEmpty();
        assertThat(Endings.recorded(annotated(SPEC, ""))).isEmpty();
        assertThat(Endings.recorded(annotated(SPEC, "[".repeat(5_000)))).isEmpty();
    }

    private static ShuffleJob annotated(String spec, String value) {
        ShuffleJob job = Jobs.job(spec);
        job.getMetadata().setAnnotations(Map.of(Endings.ANNOTATION, value));
        return job;
    }
}
