package dev.croupier.coordinator;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.scheduler.RunnableStage;
import java.util.List;
import java.util.Optional;

/**
 * Starts one executor and its volume beside a new job's driver, before any stage asks for them. Every stage can use that
 * much. It is still a guess, so it is taken back wherever it could be what the job waits for.
 */
final class HeadStart {
    private static final int FIRST_STAGE = 0;

    private final JobContext job;
    private final Ids ids;
    private final ExecutorPool executors;
    private final Volumes volumes;
    private final ShuffleJobSpec spec;

    HeadStart(JobContext job, Ids ids, ExecutorPool executors, Volumes volumes, ShuffleJobSpec spec) {
        this.job = job;
        this.ids = ids;
        this.executors = executors;
        this.volumes = volumes;
        this.spec = spec;
    }

    void begin() {
        if (!spec.reuseExecutors() || !executors.all().isEmpty() || volumes.count() > 0) {
            return;
        }
        Optional<String> volume =
                Workload.of(spec).mayShuffle() ? volumes.assign().map(opened -> opened.id) : Optional.empty();
        String id = ids.next("exec");
        executors.add(new Wanted.Executor(id, FIRST_STAGE, volume, spec.executorMemoryBytes()), new Pod(id));
    }

    void supervise(Pod driver) {
        if (driver.blocked().isPresent()) {
            // They may have its room, and get no work without it.
            giveUp(executors.all().stream().filter(ExecutorPod::idle).toList());
        } else if (volumes.count() > 0 && !volumes.willBeNeeded() && runsWithoutShuffle()) {
            // A job that shuffles nothing must run on a cluster that gives no volumes, or has no room for a server.
            giveUp(executors.all().stream()
                    .filter(executor -> executor.volume
                            .filter(volume -> volume.isEmptyAndStuck()
                                    || executor.pod.blocked().isPresent())
                            .isPresent())
                    .toList());
        }
    }

    private boolean runsWithoutShuffle() {
        List<RunnableStage> stages = job.runnableStages();
        return !stages.isEmpty() && stages.stream().noneMatch(RunnableStage::writesShuffle);
    }

    private void giveUp(List<ExecutorPod> unwanted) {
        unwanted.forEach(executors::dismiss);
        volumes.retireUnused();
    }
}
