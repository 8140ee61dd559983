package dev.croupier.coordinator.executors;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The default: a long stage gets pods of its own, and a short one borrows those that are there. While a long stage
 * drains, each pod that it has no more use for makes way for one of the next stage's. Those run whatever the draining
 * stage still needs, and count towards {@code executors.max}, so they never cost it anything.
 *
 * @param memoryBytes what an executor for a stage that is not known yet gets
 */
record ByLength(long memoryBytes) implements ExecutorPolicy {
    /** How long a finished stage's pod waits for the driver to plan the next, which may borrow it. */
    static final Duration HANDOVER = Duration.ofSeconds(5);

    private static final Shared SHARED = new Shared();

    @Override
    public boolean mayRun(ExecutorPod executor, Demand demand) {
        int stageId = demand.stage().id();
        return executor.suits(demand) && (!demand.isLong() || executor.owner.orElse(stageId) == stageId);
    }

    @Override
    public boolean outlivesItsStage() {
        return true;
    }

    @Override
    public List<ExecutorPod> surplus(List<ExecutorPod> executors, List<Demand> demands, Instant now) {
        boolean roomIsWanted = demands.stream().anyMatch(demand -> demand.isLong() || demand.leadsToALongStage());
        List<ExecutorPod> surplus = new ArrayList<>();
        List<ExecutorPod> rest = new ArrayList<>();
        for (ExecutorPod executor : executors) {
            boolean isDone = executor.owner.isPresent()
                    && executor.idle()
                    && demands.stream().noneMatch(demand -> demand.waiting() && mayRun(executor, demand))
                    && (roomIsWanted || now.isAfter(executor.lastUsed.plus(HANDOVER)));
            (isDone ? surplus : rest).add(executor);
        }
        if (demands.stream().anyMatch(Demand::waiting) || demands.stream().noneMatch(Demand::leadsToALongStage)) {
            surplus.addAll(SHARED.surplus(rest, demands, now));
        }
        return surplus;
    }

    @Override
    public List<Launch> launches(List<ExecutorPod> executors, List<Demand> demands, int room) {
        if (demands.stream().noneMatch(Demand::waiting)) {
            return ahead(executors, demands, room);
        }
        List<Demand> waiting = demands.stream().filter(Demand::waiting).toList();
        if (needOnePod(waiting, executors)) {
            boolean served = waiting.stream()
                    .allMatch(demand -> executors.stream().anyMatch(executor -> mayRun(executor, demand)));
            return SHARED.launches(executors, demands, served ? 0 : Math.min(room, 1));
        }
        List<Launch> launches = new ArrayList<>(SHARED.launches(executors, demands, room));
        // Another stage's pods may have free slots, which a long one cannot use. Like all, these must suit every stage.
        long memory = waiting.stream().mapToLong(Demand::memoryBytes).max().orElseThrow();
        boolean mounts = waiting.stream().anyMatch(demand -> demand.stage().writesShuffle());
        for (Demand demand : waiting) {
            long free = executors.stream()
                    .filter(executor -> executor.idle() && mayRun(executor, demand))
                    .count();
            long missing = demand.isLong() ? demand.executorsFor(demand.stage().pendingTasks()) - free : 0;
            while (launches.size() < Math.min(room, missing)) {
                launches.add(new Launch(demand.stage().id(), mounts, memory));
            }
        }
        return launches;
    }

    /** A tiny job is over before a second pod has started. One of many brief stages gets more once its first has worked that long. */
    private static boolean needOnePod(List<Demand> waiting, List<ExecutorPod> executors) {
        return waiting.stream().allMatch(Demand::isBrief)
                && executors.stream()
                        .allMatch(executor -> executor.worked.compareTo(ExecutorPool.QUICKEST_START) < 0
                                && executor.pod.blocked().isEmpty());
    }

    /** The next stage is planned only when these have ended, so its id is a guess, and its pods as many as they had. */
    private List<Launch> ahead(List<ExecutorPod> executors, List<Demand> demands, int room) {
        int wanted = demands.stream()
                .filter(Demand::leadsToALongStage)
                .mapToInt(demand -> demand.executorsFor(demand.stage().work().tasks()))
                .sum();
        int nextId = demands.stream()
                .mapToInt(demand -> demand.stage().id() + 1)
                .max()
                .orElse(0);
        List<Launch> launches = new ArrayList<>();
        while (launches.size() < Math.min(room, wanted - executors.size())) {
            launches.add(new Launch(nextId, false, memoryBytes));
        }
        return launches;
    }
}
