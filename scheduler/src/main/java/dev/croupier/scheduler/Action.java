package dev.croupier.scheduler;

import java.util.List;

/** An open action, which ends when all its targets are complete at once: one result stage, or any map stages. */
record Action(String id, List<Stage> targets) {
    boolean complete() {
        return targets.stream().allMatch(stage -> stage.tasks.complete());
    }
}
