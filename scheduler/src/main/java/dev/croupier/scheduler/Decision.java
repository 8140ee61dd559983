package dev.croupier.scheduler;

import dev.croupier.proto.FailureReason;
import java.time.Duration;
import java.util.List;

/** What the {@link DAGScheduler} concludes from an event: things to do, and the record from which status derives. */
public sealed interface Decision {
    record ActionStarted(String actionId) implements Decision {}

    /** The last word on an action. */
    sealed interface ActionEnded extends Decision {
        String actionId();
    }

    /** Names the attempt that counts for each partition asked for, in that order. */
    record ResultsAccepted(String actionId, List<String> attemptIds) implements ActionEnded {}

    record ShufflesMaterialized(String actionId, List<ShuffleVersion> shuffles) implements ActionEnded {}

    record RunInDriver(String actionId) implements ActionEnded {}

    record ActionFailed(String actionId, FailureReason reason, String message) implements ActionEnded {}

    record ActionAbandoned(String actionId) implements ActionEnded {}

    /** A new stage, which is {@link StageState#WAITING}. */
    record StageCreated(int stageId, String name, List<Integer> parents, int tasks) implements Decision {}

    /** An action finds all the outputs of {@code reusedStageId} there. {@code stageId} names the run that is spared. */
    record StageSkipped(int stageId, int reusedStageId) implements Decision {}

    record StageChanged(int stageId, StageState state) implements Decision {}

    record AttemptLaunched(Attempt attempt) implements Decision {}

    /** Each launched attempt gets exactly one of these. From then on it should not be running. */
    sealed interface AttemptClosed extends Decision {
        Attempt attempt();
    }

    /** The attempt counts. {@code shuffleBytes} is the size of its map output, if it has one. */
    record AttemptAccepted(Attempt attempt, Duration duration, TaskMetrics metrics, long shuffleBytes)
            implements AttemptClosed {}

    record AttemptFailed(Attempt attempt, Ending ending) implements AttemptClosed {}

    record AttemptCancelled(Attempt attempt) implements AttemptClosed {}

    /** What was accepted for this task no longer counts: it is lost, or its input has changed. */
    record TaskReopened(int stageId, int task) implements Decision {}

    /** Nobody will ask for this output. It may never have been written. */
    record DeleteOutput(MapOutputId output) implements Decision {}
}
