package dev.croupier.status;

import static java.util.Objects.requireNonNull;

import dev.croupier.crd.JobSummary;
import dev.croupier.crd.StageStatus;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.StageState;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows the scheduler's decisions. The totals cover every stage, and the list those that run or changed last. */
final class StageTable {
    private final Map<Integer, StageProgress> stages = new HashMap<>();
    private final Set<StageProgress> shown = new LinkedHashSet<>();
    private int stagesDone;
    private long tasks;
    private long tasksDone;
    private long shuffledBytes;

    void record(Decision decision, Instant now) {
        if (decision instanceof Decision.StageCreated created) {
            List<StageProgress> parents =
                    created.parents().stream().map(this::stage).toList();
            stages.put(
                    created.stageId(), new StageProgress(created.stageId(), created.name(), parents, created.tasks()));
            show(created.stageId());
            tasks += created.tasks();
        } else if (decision instanceof Decision.StageSkipped skipped) {
            StageProgress reused = stage(skipped.reusedStageId());
            StageProgress spared = new StageProgress(skipped.stageId(), reused.name, List.of(reused), reused.tasks);
            spared.change(StageState.SKIPPED, now);
            stages.put(spared.id, spared);
            show(spared.id);
            stagesDone++;
        } else if (decision instanceof Decision.StageChanged changed) {
            StageProgress stage = show(changed.stageId());
            stagesDone -= stage.state() == StageState.SUCCEEDED ? 1 : 0;
            stagesDone += changed.state() == StageState.SUCCEEDED ? 1 : 0;
            stage.change(changed.state(), now);
        } else if (decision instanceof Decision.AttemptLaunched launched) {
            show(launched.attempt().stageId()).launched();
        } else if (decision instanceof Decision.AttemptClosed closed) {
            show(closed.attempt().stageId()).closed(closed);
            if (closed instanceof Decision.AttemptAccepted accepted) {
                tasksDone++;
                shuffledBytes += accepted.shuffleBytes();
            }
        } else if (decision instanceof Decision.TaskReopened reopened) {
            tasksDone--;
            shuffledBytes -= stage(reopened.stageId()).reopen(reopened.task());
        }
    }

    void abandon(Instant now) {
        shown.forEach(stage -> stage.abandon(now));
    }

    List<StageStatus> list() {
        return shown.stream()
                .map(StageProgress::status)
                .sorted(Comparator.comparingInt(StageStatus::id))
                .toList();
    }

    JobSummary summary(String state, String duration) {
        return new JobSummary(
                state, stagesDone + "/" + stages.size(), tasksDone + "/" + tasks, Texts.size(shuffledBytes), duration);
    }

    private StageProgress stage(int id) {
        return requireNonNull(stages.get(id));
    }

    private StageProgress show(int id) {
        StageProgress stage = stage(id);
        shown.remove(stage);
        if (shown.size() == StatusLimits.STAGES) {
            shown.remove(shown.stream()
                    .filter(each -> each.state() != StageState.RUNNING && each.state() != StageState.FAILED)
                    .findFirst()
                    .orElseGet(shown.iterator()::next));
        }
        shown.add(stage);
        return stage;
    }
}
