package dev.croupier.scheduler;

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

    /** These outputs are missing or corrupt. */
    record OutputsLost(List<MapOutputId> outputs, String message) implements Event {}

    /** Nothing on this volume can be read again. */
    record VolumeLost(String volumeId) implements Event {}
}
