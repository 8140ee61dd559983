package dev.croupier.scheduler;

import dev.croupier.failure.FailureReason;
import java.util.List;
import java.util.Optional;

/** Something that the {@link DAGScheduler} is told. All but a submission may come late, or more than once. */
public sealed interface Event {
    /** A new action, whose id is not that of an open one. */
    record ActionSubmitted(String actionId, Lineage lineage, Goal goal) implements Event {}

    record ActionCancelled(String actionId) implements Event {}

    /**
     * An executor could run a task of this stage.
     *
     * @param volumeId where it would write, without which it gets no map task
     */
    record SlotOffered(int stageId, String executorId, Optional<String> volumeId) implements Event {}

    record AttemptEnded(String attemptId, Ending ending, TaskMetrics metrics) implements Event {}

    /** Finished work that this scheduler may not know of. It is adopted when and if it proves current. */
    record LeftoversFound(List<Leftover> leftovers) implements Event {}

    /** An attempt that an earlier scheduler launched still runs. It is resumed if it could be launched now. */
    record AttemptFound(
            String attemptId,
            StageKey stage,
            int partition,
            String inputVersion,
            String executorId,
            Optional<String> volumeId)
            implements Event {}

    /** A volume is full. The decisions delete this much from it, or all that can be spared. */
    record RoomNeeded(String volumeId, long bytes) implements Event {}

    /** No executor will ever run this stage. The message follows the stage's name. */
    record StageStuck(int stageId, FailureReason reason, String message) implements Event {}

    /** Time to look for stragglers. */
    record TimePassed() implements Event {}

    /** Nothing on this volume can be read again. */
    record VolumeLost(String volumeId) implements Event {}
}
