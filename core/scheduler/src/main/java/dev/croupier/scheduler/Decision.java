package dev.croupier.scheduler;

import dev.croupier.failure.FailureReason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the {@link DAGScheduler} concludes from an event: things to do, and the record from which status derives. */
public sealed interface Decision {
    record ActionStarted(String actionId) implements Decision {}

    /** The last word on an action. */
    sealed interface ActionEnded extends Decision {
        String actionId();
    }

    /**
     * Names the attempt that counts for each partition asked for, in that order.
     *
     * @param sources the version of each shuffle upstream of them, by its id
     */
    record ResultsAccepted(String actionId, List<String> attemptIds, Map<String, String> sources)
            implements ActionEnded {}

    /** Has the outputs of each shuffle asked for, in that order. */
    record ShufflesMaterialized(String actionId, List<List<MapStatus>> outputs) implements ActionEnded {}

    record RunInDriver(String actionId) implements ActionEnded {}

    record ActionFailed(String actionId, FailureReason reason, String message) implements ActionEnded {}

    record ActionAbandoned(String actionId) implements ActionEnded {}

    /** A stage with nothing done, which is {@link StageState#WAITING}. One whose key has had an id keeps it. */
    record StageCreated(int stageId, String name, List<Integer> parents, int tasks, StageKey key, List<String> choices)
            implements Decision {}

    /** An action finds all the outputs of {@code reusedStageId} there. {@code stageId} names the run that is spared. */
    record StageSkipped(int stageId, int reusedStageId) implements Decision {}

    record StageChanged(int stageId, StageState state) implements Decision {}

    record AttemptLaunched(Attempt attempt) implements Decision {}

    /** An attempt that an earlier scheduler launched runs on, and may count. */
    record AttemptResumed(Attempt attempt) implements Decision {}

    /** A {@link Leftover} counts for this task. */
    record TaskAdopted(int stageId, int task, Optional<MapStatus> output) implements Decision {}

    /** Each launched or resumed attempt gets exactly one of these. From then on it should not be running. */
    sealed interface AttemptClosed extends Decision {
        Attempt attempt();
    }

    /** The attempt counts. {@code shuffleBytes} is the size of its map output, if it has one. */
    record AttemptAccepted(Attempt attempt, Duration duration, TaskMetrics metrics, long shuffleBytes)
            implements AttemptClosed {}

    record AttemptFailed(Attempt attempt, Ending ending) implements AttemptClosed {}

    record AttemptCancelled(Attempt attempt) implements AttemptClosed {}

    /** What was accepted for this task no longer counts: it is lost and needed, or its input has changed. */
    record TaskReopened(int stageId, int task) implements Decision {}

    /** Nobody will ask for this output. It may never have been written. */
    record DeleteOutput(MapOutputId output) implements Decision {}
}
