package dev.croupier.coordinator.executors;

import dev.croupier.coordinator.events.Journal;
import dev.croupier.coordinator.pods.Advice;
import dev.croupier.crd.Quantities;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.failure.FailureReason;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.RunnableStage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a stage more memory each time one of its tasks runs out: first an executor to itself, then executors of twice the
 * size, up to {@code executors.maxMemory}. The whole stage climbs, since its other tasks are likely to need the same.
 */
public final class MemoryLadder {
    /** @param alone whether a task leaves the other slots of its executor empty */
    record Rung(long memoryBytes, boolean alone) {}

    /** The most that a stage can have, and what kept larger executors from starting. */
    private record Ceiling(long memoryBytes, String obstacle) {}

    private final Journal journal;
    private final ShuffleJobSpec spec;
    private final Rung lowest;
    private final Map<Integer, Rung> rungs = new HashMap<>();
    /** By stage: the largest executor in which it has run out. */
    private final Map<Integer, Long> tried = new HashMap<>();

    private final Map<Integer, Ceiling> ceilings = new HashMap<>();

    public MemoryLadder(Journal journal, ShuffleJobSpec spec) {
        this.journal = journal;
        this.spec = spec;
        lowest = new Rung(spec.executorMemoryBytes(), false);
    }

    Demand demand(RunnableStage stage, Payback payback) {
        Rung rung = rung(stage.id());
        return new Demand(
                stage,
                rung.memoryBytes(),
                spec.executorCores(),
                rung.alone(),
                payback.isBrief(stage),
                payback.isLong(stage),
                payback.leadsToALongStage(stage));
    }

    boolean isRaised(Demand demand) {
        return demand.memoryBytes() > lowest.memoryBytes();
    }

    boolean exceeds(long memoryBytes, List<Demand> demands) {
        return memoryBytes > lowest.memoryBytes()
                && demands.stream().allMatch(demand -> memoryBytes > demand.memoryBytes());
    }

    public boolean runsAlone(int stageId) {
        return rung(stageId).alone();
    }

    /**
     * The ending of an attempt that had this much. With no more to give it ends the action, since it would only repeat. But
     * a pod may have died of what earlier tasks left in it, so then a new one gets a try.
     */
    Ending ranOut(int stageId, Rung had, boolean podDied, String message) {
        tried.merge(stageId, had.memoryBytes(), Math::max);
        Ceiling ceiling = ceilings.get(stageId);
        long most = ceiling == null ? spec.executorMaxMemoryBytes() : ceiling.memoryBytes();
        boolean slots = spec.executorCores() > 1;
        long memory = slots && !had.alone()
                ? had.memoryBytes()
                : Math.max(had.memoryBytes(), Math.min(2 * had.memoryBytes(), most));
        if (new Rung(memory, slots).equals(had)) {
            Advice advice = new Advice(spec);
            String why = ceiling == null ? advice.taskMemory(message) : advice.noLargerPod(message, ceiling.obstacle());
            return podDied
                    ? new Ending.Fault(FailureReason.OUT_OF_MEMORY, why)
                    : new Ending.Fatal(FailureReason.OUT_OF_MEMORY, "stage " + stageId + " ran out of memory: " + why);
        }
        Rung next = new Rung(Math.max(memory, rung(stageId).memoryBytes()), slots);
        if (!next.equals(rungs.put(stageId, next))) {
            journal.notice(
                    "MoreMemory",
                    "stage " + stageId + " ran out of memory, and goes on with "
                            + (slots ? "one task at a time in " : "") + "executors of "
                            + Quantities.spell(next.memoryBytes()));
        }
        return new Ending.Excused(message);
    }

    /** Takes a stage back for good to the last size that ran. */
    void stepDown(int stageId, String blocked) {
        Rung rung = rung(stageId);
        long memory = tried.getOrDefault(stageId, rung.memoryBytes());
        if (memory >= rung.memoryBytes()) {
            return;
        }
        String obstacle = "no executor of " + Quantities.spell(rung.memoryBytes()) + " could start: " + blocked;
        ceilings.put(stageId, new Ceiling(memory, obstacle));
        rungs.put(stageId, new Rung(memory, rung.alone()));
        journal.notice(
                "NoMoreMemory",
                "stage " + stageId + " goes back to executors of " + Quantities.spell(memory) + ", because "
                        + obstacle);
    }

    private Rung rung(int stageId) {
        return rungs.getOrDefault(stageId, lowest);
    }
}
