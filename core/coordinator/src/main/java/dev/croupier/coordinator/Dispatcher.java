package dev.croupier.coordinator;

import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.failure.FailureReason;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Matches executors to work: it fills their free slots, and decides which to dismiss and which to launch. */
final class Dispatcher {
    /** How long a stage's only hope may wait beside one volume before another is tried. */
    static final Duration MOVE_AFTER = Duration.ofSeconds(15);

    /** How long a server waits for room before executors give it theirs, and how long again before more do. */
    static final Duration DISPLACE_AFTER = Duration.ofSeconds(10);

    /** How long a stage waits for an executor larger than the job asked for, which may fit nowhere. */
    static final Duration LARGER_POD_LIMIT = Duration.ofSeconds(60);

    private final JobContext job;
    private final Ids ids;
    private final ExecutorPool executors;
    private final Volumes volumes;
    private final MemoryLadder ladder;
    private final Advice advice;
    private final ExecutorPolicy policy;
    /** By stage: since when it has waited for nothing but a larger executor. */
    private final Map<Integer, Instant> outgrown = new HashMap<>();

    private Instant serversLastHadRoom;

    Dispatcher(JobContext job, Ids ids, ExecutorPool executors, Volumes volumes, MemoryLadder ladder, Advice advice) {
        this.job = job;
        this.ids = ids;
        this.executors = executors;
        this.volumes = volumes;
        this.ladder = ladder;
        this.advice = advice;
        policy = advice.spec().reuseExecutors() ? new ExecutorPolicy.Shared() : new ExecutorPolicy.PerStage();
        serversLastHadRoom = job.now();
    }

    void dispatch() {
        List<ExecutorPod> ranked = ranked();
        for (int rank = 0; rank < ranked.size(); rank++) {
            ExecutorPod executor = ranked.get(rank);
            if (rank < job.maxExecutors()) {
                fill(executor);
            } else if (executor.idle()) {
                executors.dismiss(executor);
            }
        }
        watchLargerPods();
        List<Demand> demands = demands();
        dropOversized(demands);
        policy.surplus(ranked(), demands, job.now()).forEach(executors::dismiss);
        ranked().forEach(executor -> moveIfStuck(executor, demands));
        makeRoomForServers();
        // Room goes to servers first: readers that took it would wait for them for ever.
        if (volumes.withOutputs().allMatch(volume -> volume.server.blocked().isEmpty())) {
            int room = job.maxExecutors() - executors.count() - executors.leaving();
            policy.launches(ranked(), demands(), room).forEach(this::launch);
        }
    }

    private List<Demand> demands() {
        return job.runnableStages().stream().map(ladder::demand).toList();
    }

    private List<ExecutorPod> ranked() {
        return executors.all().stream()
                .sorted(Comparator.comparing(ExecutorPod::idle)
                        .thenComparing(executor -> !executor.pod.hasCalled())
                        .thenComparing(executor -> executor.pod.blocked().isPresent()))
                .toList();
    }

    /** Gives it a task for each free slot, as far as there are any. */
    void fill(ExecutorPod executor) {
        while (executor.slots.anyWaiting()) {
            Optional<RunnableStage> stage = demands().stream()
                    .filter(demand -> policy.mayRun(executor, demand) && executor.isReadyFor(demand))
                    .map(Demand::stage)
                    .min(Comparator.comparingInt(RunnableStage::runningTasks));
            if (stage.isEmpty()) {
                return;
            }
            job.tell(new Event.SlotOffered(stage.get().id(), executor.pod.id, executor.wanted.volumeId()));
        }
    }

    private void launch(ExecutorPolicy.Launch launch) {
        RunnableStage stage = launch.stage();
        boolean mounts =
                stage.writesShuffle() || (policy.outlivesItsStage() && volumes.anyHasRoom() && volumes.willBeNeeded());
        Optional<String> volume = mounts ? volumes.assign().map(chosen -> chosen.id) : Optional.empty();
        if (volume.isPresent() || !stage.writesShuffle()) {
            String id = ids.next("exec");
            executors.add(new Wanted.Executor(id, stage.id(), volume, launch.memoryBytes()), new Pod(id));
        } else if (executors.runningAttempts().findAny().isEmpty()) {
            // Until then, a stage that finishes may leave its input free to evict.
            job.tell(new Event.StageStuck(stage.id(), FailureReason.DISK_FULL, advice.volumesFull(volumes.count())));
        }
    }

    /** Gives up an executor that finds no room beside its volume while no other can do its work. */
    private void moveIfStuck(ExecutorPod executor, List<Demand> demands) {
        if (!executor.heldBackByPlace() || !job.now().isAfter(executor.launchTime.plus(MOVE_AFTER))) {
            return;
        }
        boolean needed = demands.stream()
                .anyMatch(demand ->
                        demand.stage().pendingTasks() > 0 && policy.mayRun(executor, demand) && isUnserved(demand));
        if (needed && executor.volume.map(volumes::avoid).orElse(false)) {
            executors.dismiss(executor);
        }
    }

    private boolean isUnserved(Demand demand) {
        return executors.all().stream().noneMatch(other -> other.pod.hasStarted() && policy.mayRun(other, demand));
    }

    /**
     * Takes room for a server from executors that may be waiting for it: from all that are idle, or else from one that
     * fetches. A task with no input to fetch ends by itself, and gives its room then.
     */
    private void makeRoomForServers() {
        Volume volume = volumes.withOutputs()
                .filter(each -> each.server.isBlockedBy(WaitReason.UNSCHEDULABLE, WaitReason.QUOTA_EXCEEDED))
                .findFirst()
                .orElse(null);
        if (volume == null || executors.leaving() > 0) {
            serversLastHadRoom = job.now();
        }
        if (volume == null || !job.now().isAfter(serversLastHadRoom.plus(DISPLACE_AFTER))) {
            return;
        }
        serversLastHadRoom = job.now();
        // Which node a pod is on is not known here, so those of the server's own volume go first.
        List<ExecutorPod> rivals = executors.all().stream()
                .sorted(Comparator.comparing((ExecutorPod executor) -> !executor.isOn(volume))
                        .thenComparing(executor -> executor.volume.isPresent()))
                .toList();
        rivals.stream().filter(ExecutorPod::idle).forEach(executors::dismiss);
        if (executors.leaving() == 0) {
            rivals.stream()
                    .filter(executor -> executor.attempts.values().stream()
                            .anyMatch(held -> !held.attempt().inputs().isEmpty()))
                    .findFirst()
                    .ifPresent(executors::dismiss);
        }
    }

    private void watchLargerPods() {
        List<Demand> unserved = demands().stream()
                .filter(demand -> ladder.isRaised(demand) && demand.stage().runningTasks() == 0 && isUnserved(demand))
                .toList();
        outgrown.keySet()
                .retainAll(unserved.stream().map(demand -> demand.stage().id()).toList());
        for (Demand demand : unserved) {
            int stageId = demand.stage().id();
            if (job.now()
                    .isAfter(outgrown.computeIfAbsent(stageId, id -> job.now()).plus(LARGER_POD_LIMIT))) {
                giveUpLargerPods(demand);
            }
        }
    }

    /** A pod that waits for more memory than any stage now needs would keep out one that fits. */
    private void dropOversized(List<Demand> demands) {
        for (ExecutorPod executor : executors.all()) {
            if (executor.pod.blocked().isPresent() && ladder.exceeds(executor.wanted.memoryBytes(), demands)) {
                executors.dismiss(executor);
            }
        }
    }

    private void giveUpLargerPods(Demand demand) {
        executors.all().stream()
                .filter(executor -> policy.mayRun(executor, demand))
                .filter(executor -> executor.pod.isBlockedBy(
                        WaitReason.UNSCHEDULABLE, WaitReason.QUOTA_EXCEEDED, WaitReason.POD_REJECTED))
                .flatMap(executor -> executor.pod.blocked().stream())
                .findFirst()
                .ifPresent(blocked -> ladder.stepDown(demand.stage().id(), blocked.message()));
    }
}
