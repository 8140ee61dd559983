package dev.croupier.coordinator;

import dev.croupier.proto.PullTaskReply;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.RunnableStage;
import dev.croupier.status.WaitReason;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** One wanted executor, with its free slots and its attempts. */
final class ExecutorPod {
    /** An attempt, and when its executor last showed that it knows of it. */
    record Held(Attempt attempt, Instant confirmed) {}

    final Wanted.Executor wanted;
    final Pod pod;
    final Polls<PullTaskReply> slots = new Polls<>();
    final Map<String, Held> attempts = new LinkedHashMap<>();

    final Instant launchTime;

    ExecutorPod(Wanted.Executor wanted, Instant launchTime) {
        this.launchTime = launchTime;
        this.wanted = wanted;
        pod = new Pod(wanted.id());
    }

    boolean idle() {
        return attempts.isEmpty();
    }

    /** Whether it cannot start for a cause that may lie in its volume, or in that volume's node. */
    boolean heldBackByPlace() {
        return pod.blocked()
                .filter(blocked ->
                        blocked.reason() == WaitReason.UNSCHEDULABLE || blocked.reason() == WaitReason.VOLUME_NOT_READY)
                .isPresent();
    }

    boolean canRun(RunnableStage stage) {
        return !stage.writesShuffle() || wanted.volumeId().isPresent();
    }
}
