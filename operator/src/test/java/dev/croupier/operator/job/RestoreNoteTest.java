package dev.croupier.operator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Jobs;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreNoteTest {
    private static final String SPEC = "parameters: {a: '1', b: '2'}\nsteps: [{read: {path: data/in}}, {show: 1}]\n";
    private static final ShuffleJobStatus ENDED = new KubernetesSerialization().unmarshal("""
            conditions: [{type: Complete, status: 'True'}, {type: Finished, status: 'True'}]
            completionTime: '2026-01-01T00:00:00Z'
            driverPod: gone
            outputs: [{path: data/out, rows: 3}]
            """, ShuffleJobStatus.class);

    private final String record = RestoreNote.ofEnding(Jobs.job(SPEC), ENDED);

    @Test
    void aRestoredJobHasEndedAsItHad() {
        ShuffleJob restored = annotated(SPEC.replace("a: '1', b: '2'", "b: '2', a: '1'") + "suspend: true", record);
        restored.getMetadata().setUid("another");
        restored.getMetadata().setNamespace("elsewhere");

        ShuffleJobStatus status = RestoreNote.ending(restored).orElseThrow();

        assertThat(status.conditions()).isEqualTo(ENDED.conditions());
        assertThat(status.outputs()).isEqualTo(ENDED.outputs());
        assertThat(status.completionTime()).isEqualTo(ENDED.completionTime());
        assertThat(status.driverPod()).isNull();
    }

    @Test
    void aRecordInAnExistingBackupStillCounts() {
        String stored = """
                {"job": "3ecd8419-b9e0-379a-bb91-425fe28c2eac", "status": {"conditions": [{"type": "Finished", "status": "True"}]}}""";

        assertThat(RestoreNote.ending(annotated(SPEC, stored))).isPresent();
    }

    @Test
    void aCopyWithAnotherNameOrOtherWorkRuns() {
        ShuffleJob renamed = annotated(SPEC, record);
        renamed.getMetadata().setName("again");

        assertThat(RestoreNote.ending(renamed)).isEmpty();
        assertThat(RestoreNote.ending(annotated(SPEC.replace("'2'", "'3'"), record)))
                .isEmpty();
        assertThat(RestoreNote.ending(annotated(SPEC, ""))).isEmpty();
        assertThat(RestoreNote.ending(annotated(SPEC, "[".repeat(5_000)))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "executors: {memory: 8Gi}",
                "image: mended",
                "driver: {memory: 2Gi}",
                "pod: {nodeSelector: {disk: ssd}}"
            })
    void aCopyWithOtherSettingsRunsAsANewJob(String setting) {
        assertThat(RestoreNote.ending(annotated(SPEC + setting, record))).isEmpty();
        assertThat(RestoreNote.firstUid(annotated(SPEC + setting, record))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"executors: {max: 9}", "activeDeadlineSeconds: 1", "ttlSecondsAfterFinished: 1"})
    void whatMayChangeInAJobLeavesItTheSame(String setting) {
        assertThat(RestoreNote.ending(annotated(SPEC + setting, record))).isPresent();
    }

    @Test
    void anUnfinishedJobKeepsItsFirstUidThroughEveryRestore() {
        ShuffleJob restored = annotated(SPEC, RestoreNote.ofStart(Jobs.job(SPEC)));
        restored.getMetadata().setUid("3f2a9c1e-0000-4000-8000-000000000002");

        assertThat(RestoreNote.ending(restored)).isEmpty();
        assertThat(RestoreNote.firstUid(restored)).contains(Jobs.UID);
        assertThat(RestoreNote.firstUid(annotated(SPEC, RestoreNote.ofEnding(restored, ENDED))))
                .contains(Jobs.UID);
        assertThat(RestoreNote.firstUid(Jobs.job(SPEC))).isEmpty();
    }

    private static ShuffleJob annotated(String spec, String value) {
        ShuffleJob job = Jobs.job(spec);
        job.getMetadata().setAnnotations(Map.of(RestoreNote.ANNOTATION, value));
        return job;
    }
}
