package dev.croupier.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.coordinator.pods.PodState.Shortage;
import dev.croupier.coordinator.status.WaitReason;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PodStatesTest {
    @Test
    void aJvmThatCouldNotAbortIsToldFromAMissingCommand() {
        assertThat(state(container("terminated: {exitCode: 127, message: in step 2 (select)}")))
                .isEqualTo(new Ended(Cause.EXITED, "native code crashed with SIGABRT, in step 2 (select)"));
        assertThat(state(container("terminated: {exitCode: 127, message: java not found}")))
                .isEqualTo(new Ended(Cause.EXITED, "exit status 127: java not found"));
    }

    @Test
    void aCrashInNativeCodeSaysSoAndNamesTheStep() {
        assertThat(state(container("terminated: {exitCode: 139, reason: Error, message: in step 2 (select)}")))
                .isInstanceOfSatisfying(Ended.class, ended -> {
                    assertThat(ended.cause()).isEqualTo(Cause.EXITED);
                    assertThat(ended.message()).startsWith("native code crashed with SIGSEGV, in step 2 (select)");
                });
    }

    private static final String KILLED = container("terminated: {exitCode: 137, reason: Error}");

    @Test
    void aPodWithNothingWrongIsStarting() {
        assertThat(state("phase: Pending")).isEqualTo(new PodState.Starting());
        assertThat(state(container("waiting: {reason: ContainerCreating}"))).isEqualTo(new PodState.Starting());
        assertThat(state(unscheduled("SchedulerError", "VolumeBinding conflict")))
                .isEqualTo(new PodState.Starting());
    }

    @Test
    void anObstacleKeepsTheClustersWords() {
        assertThat(state(unscheduled("Unschedulable", "2 Insufficient cpu")))
                .isEqualTo(new Blocked(WaitReason.UNSCHEDULABLE, "2 Insufficient cpu", Shortage.ROOM));
        assertThat(state(unscheduled("Unschedulable", "2 had untolerated taint")))
                .isEqualTo(new Blocked(WaitReason.UNSCHEDULABLE, "2 had untolerated taint", Shortage.NONE));
        assertThat(state(unscheduled("Unschedulable", "unbound PersistentVolumeClaims")))
                .isEqualTo(new Blocked(WaitReason.VOLUME_NOT_READY, "unbound PersistentVolumeClaims"));
        assertThat(state(unscheduled("SchedulingGated", "gated"))).isEqualTo(new Blocked(WaitReason.QUEUED, "gated"));
        assertThat(state(container("waiting: {reason: ErrImagePull, message: not found}")))
                .isEqualTo(new Blocked(WaitReason.IMAGE_PULL_FAILED, "ErrImagePull: not found"));
        assertThat(state(container("waiting: {reason: CreateContainerConfigError, message: no keys}")))
                .isEqualTo(new Blocked(WaitReason.POD_REJECTED, "CreateContainerConfigError: no keys"));
    }

    @Test
    void aDeletedPodStopsInItsGracePeriodAndIsOverdueOnlyWellAfterIt() {
        Instant end = Instant.parse("2026-01-01T00:00:30Z");
        Pod pod = new KubernetesSerialization().unmarshal("""
        metadata: {deletionTimestamp: '%s', deletionGracePeriodSeconds: 30}
        status: {containerStatuses: [{name: croupier, state: {running: {}}}]}
        """.formatted(end), Pod.class);

        assertThat(PodStates.of(pod)).isEqualTo(new PodState.Stopping("the pod was deleted"));
        assertThat(PodStates.hasOutstayedItsGrace(pod, end.plusSeconds(5))).isFalse();
        assertThat(PodStates.hasOutstayedItsGrace(pod, end.plusSeconds(11))).isTrue();
        pod.getMetadata().setDeletionGracePeriodSeconds(0L);
        assertThat(PodStates.hasOutstayedItsGrace(pod, end.plusSeconds(11))).isFalse();
    }

    @Test
    void onlyTheReasonTellsAKillForMemoryFromAnother() {
        assertThat(state(container("terminated: {exitCode: 137, reason: OOMKilled}")))
                .isEqualTo(new Ended(Cause.OUT_OF_MEMORY, "OOMKilled"));
        assertThat(state(container("terminated: {exitCode: 3, message: Java heap space}")))
                .isEqualTo(new Ended(Cause.OUT_OF_MEMORY, "exit status 3: Java heap space"));
        assertThat(state(KILLED)).isEqualTo(new Ended(Cause.EXITED, "exit status 137"));
    }

    @Test
    void evictionPreemptionAndDeletionAreNotThePodsFault() {
        assertThat(state("phase: Failed, reason: Evicted, message: low on disk"))
                .isEqualTo(new Ended(Cause.DISRUPTED, "Evicted: low on disk"));
        assertThat(state(KILLED
                        + ", conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]"))
                .isEqualTo(new Ended(Cause.DISRUPTED, "PreemptionByScheduler"));
        assertThat(state(container("terminated: {exitCode: 255, reason: Unknown}")))
                .isEqualTo(new Ended(Cause.DISRUPTED, "Unknown"));

        Pod deleted = pod(KILLED);
        deleted.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
        assertThat(PodStates.of(deleted)).isEqualTo(PodStates.DELETED);
    }

    @Test
    void aSidecarThatRunsOnChangesNothing() {
        assertThat(
                        state(
                                "phase: Running, containerStatuses: [{name: proxy, state: {running: {}}}, {name: croupier, state: {terminated: {exitCode: 0}}}]"))
                .isEqualTo(new Ended(Cause.EXITED, "exit status 0"));
    }

    private static String container(String state) {
        return "containerStatuses: [{name: croupier, state: {" + state + "}}]";
    }

    private static String unscheduled(String reason, String message) {
        return "conditions: [{type: PodScheduled, status: 'False', reason: " + reason + ", message: " + message + "}]";
    }

    private static PodState state(String status) {
        return PodStates.of(pod(status));
    }

    private static Pod pod(String status) {
        return new KubernetesSerialization().unmarshal("metadata: {name: pod}\nstatus: {" + status + "}", Pod.class);
    }
}
