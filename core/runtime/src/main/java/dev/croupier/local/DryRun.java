package dev.croupier.local;

import dev.croupier.driver.ActionGraph;
import dev.croupier.lineage.Dataset;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Goal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the stages that actions would have, by letting the scheduler believe that every task succeeds. */
public final class DryRun {
    /**
     * A stage, which prints as {@code croupier explain} shows it.
     *
     * @param skipped whether it stands for outputs that its one parent has left
     */
    public record PlannedStage(
            int id, String name, List<Integer> parents, int tasks, boolean skipped, List<String> choices) {
        @Override
        public String toString() {
            String after = parents.stream().map(String::valueOf).collect(Collectors.joining(", "));
            String work = skipped
                    ? "skipped, reusing stage " + after
                    : String.format(Locale.ROOT, "%,d", tasks)
                            + (tasks == 1 ? " task" : " tasks")
                            + (after.isEmpty() ? "" : ", after " + after);
            return "Stage " + id + " (" + work + "): " + name
                    + choices.stream().map(choice -> "\n  " + choice).collect(Collectors.joining());
        }
    }

    private DryRun() {}

    /** The stages of an action on all of each dataset, one after another, in the order of their ids. */
    public static List<PlannedStage> stages(List<Dataset> datasets) {
        InlineScheduler scheduler = new InlineScheduler();
        List<PlannedStage> stages = new ArrayList<>();
        for (Dataset last : datasets) {
            Goal all = new Goal.Results(
                    0, IntStream.range(0, last.partitions()).boxed().toList(), false);
            for (Decision decision : scheduler.run(ActionGraph.of(last), all, InlineScheduler::success)) {
                if (decision instanceof Decision.StageCreated made) {
                    stages.add(new PlannedStage(
                            made.stageId(), made.name(), made.parents(), made.tasks(), false, made.choices()));
                } else if (decision instanceof Decision.StageSkipped skipped) {
                    PlannedStage reused = stages.get(skipped.reusedStageId());
                    stages.add(new PlannedStage(
                            skipped.stageId(), reused.name(), List.of(reused.id()), reused.tasks(), true, List.of()));
                }
            }
        }
        return stages;
    }
}
