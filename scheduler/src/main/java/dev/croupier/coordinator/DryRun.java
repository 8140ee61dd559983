package dev.croupier.coordinator;

import dev.croupier.crd.StageStatus;
import dev.croupier.proto.Action;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.DAGScheduler;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.MapOutputId;
import dev.croupier.scheduler.MapStatus;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Finds the stages that actions would have, by letting the real scheduler believe that every task succeeds. */
public final class DryRun {
    /**
     * A stage, as {@link StageStatus} would show it.
     *
     * @param skipped whether it stands for outputs that its one parent has left
     */
    public record Stage(int id, String name, List<Integer> parents, int tasks, boolean skipped, List<String> choices) {}

    private static final String NOWHERE = "nowhere";

    private final DAGScheduler scheduler = new DAGScheduler(1, new SplittableRandom(0));
    private final List<Stage> stages = new ArrayList<>();

    private DryRun() {}

    /** The stages of these actions, run one after another, in the order of their ids. */
    public static List<Stage> stages(List<Action> actions) {
        DryRun run = new DryRun();
        for (Action action : actions) {
            run.tell(Messages.submitted(action));
            while (!run.scheduler.runnableStages().isEmpty()) {
                int stageId = run.scheduler.runnableStages().get(0).id();
                run.tell(new Event.SlotOffered(stageId, NOWHERE, Optional.of(NOWHERE)));
            }
        }
        return List.copyOf(run.stages);
    }

    private void tell(Event event) {
        for (Decision decision : scheduler.handle(event, Instant.EPOCH)) {
            if (decision instanceof Decision.StageCreated created) {
                stages.add(new Stage(
                        created.stageId(),
                        created.name(),
                        created.parents(),
                        created.tasks(),
                        false,
                        created.choices()));
            } else if (decision instanceof Decision.StageSkipped skipped) {
                Stage reused = stages.get(skipped.reusedStageId());
                stages.add(new Stage(
                        skipped.stageId(), reused.name(), List.of(reused.id()), reused.tasks(), true, List.of()));
            } else if (decision instanceof Decision.AttemptLaunched launched) {
                tell(new Event.AttemptEnded(launched.attempt().id(), success(launched.attempt()), TaskMetrics.NONE));
            } else if (decision instanceof Decision.ActionFailed failed) {
                throw new IllegalArgumentException(failed.message());
            }
        }
    }

    private static Ending success(Attempt attempt) {
        Optional<MapOutputId> output = attempt.output();
        return output.isPresent()
                ? new Ending.MapWritten(new MapStatus(output.get(), 0, 0, ""))
                : new Ending.ResultDelivered();
    }
}
