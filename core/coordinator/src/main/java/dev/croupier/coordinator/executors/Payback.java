package dev.croupier.coordinator.executors;

import dev.croupier.scheduler.RunnableStage;
import dev.croupier.scheduler.StageWork;
import java.time.Duration;
import java.time.Instant;

/**
 * Whether a stage is long enough to pay for starting pods. It goes by bytes until the stage's own tasks have shown more.
 *
 * @param podStart how long the job's last executor took to start
 * @param slots the most tasks that the job may run at once
 */
record Payback(Duration podStart, int slots, Instant now) {
    /** So that new pods add at most a quarter to a stage, even where none of their start is hidden. */
    static final int POD_STARTS = 4;

    /** Of decoded input, in one slot. Tasks that were measured took 60 to 180 MB a second. */
    private static final long BYTES_IN_A_MILLISECOND = 100_000;

    /** Of the tasks that have yet to be launched, since new pods could run no others. */
    boolean isLong(RunnableStage stage) {
        long waves = (stage.pendingTasks() + slots - 1L) / slots;
        return pays(waves * taskMillis(stage.work()));
    }

    /** Whether one slot would run its waiting tasks before another pod could start. */
    boolean isBrief(RunnableStage stage) {
        return stage.stragglers().isEmpty() && stage.pendingTasks() * taskMillis(stage.work()) < podStart.toMillis();
    }

    /** Whether the stage is about to end, and has put out so much that the one which reads it will be long. */
    boolean leadsToALongStage(RunnableStage stage) {
        Instant end = stage.work().lastLaunch().plusMillis(taskMillis(stage.work()));
        return stage.pendingTasks() == 0
                && now.isAfter(end.minus(podStart.multipliedBy(2)))
                && now.isBefore(end.plus(ExecutorPolicy.Shared.IDLE_LIMIT))
                && pays(stage.projected(stage.work().writtenDataBytes()).orElse(0) / BYTES_IN_A_MILLISECOND / slots);
    }

    private boolean pays(long millis) {
        return millis >= POD_STARTS * podStart.toMillis();
    }

    private long taskMillis(StageWork work) {
        return work.meanTaskTime()
                .map(Duration::toMillis)
                .orElseGet(() -> Math.max(
                        work.inputBytes() / BYTES_IN_A_MILLISECOND / Math.max(1, work.tasks()),
                        Duration.between(work.oldestLaunch().orElse(now), now).toMillis()));
    }
}
