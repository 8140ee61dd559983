package dev.croupier.coordinator;

import dev.croupier.proto.PullTaskReply;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.RunnableStage;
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

    ExecutorPod(Wanted.Executor wanted) {
        this.wanted = wanted;
        pod = new Pod(wanted.id());
    }

    boolean idle() {
        return attempts.isEmpty();
    }

    boolean canRun(RunnableStage stage) {
        return !stage.writesShuffle() || wanted.volumeId().isPresent();
    }
}
