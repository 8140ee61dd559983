package dev.croupier.planner.exchange;

import com.google.common.hash.Hashing;
import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * Has a job planned again with smaller tasks after one has run out of memory. The new plan is the old one up to the round
 * that failed, so the stages that had finished keep their fingerprints and do not run again. An action that has run out of
 * memory is never submitted again as it was.
 */
public final class MemoryPressure implements Policy, Actions {
    private static final int HIGHEST = 3;

    private final Policy policy;
    private final Actions actions;
    private final Set<Object> failed = new HashSet<>();
    private @Nullable ActionFailed failure;
    private boolean wasRepeated;
    private int level;

    /** The actions of this plan that have succeeded, which is the clock of the two below. */
    private int done;

    private int lastAsked;
    private int appliesFrom = Integer.MAX_VALUE;

    public MemoryPressure(Policy policy, Actions actions) {
        this.policy = policy;
        this.actions = actions;
    }

    /** Call it before each plan. */
    public void startOver() {
        done = 0;
        lastAsked = 0;
    }

    /** Says whether another plan may succeed where one has ended so. */
    public boolean mayMend(RuntimeException thrown) {
        if (!thrown.equals(failure) || TaskOutOfMemory.isOfOneValue(String.valueOf(thrown.getMessage()))) {
            return false;
        } else if (wasRepeated) {
            // What failed follows from an earlier round, or from nothing that a plan can change.
            boolean mayGoBack = appliesFrom > 0;
            appliesFrom = 0;
            return mayGoBack;
        }
        appliesFrom = Math.min(appliesFrom, lastAsked);
        return ++level <= HIGHEST;
    }

    @Override
    public int memoryPressure() {
        lastAsked = done;
        return done >= appliesFrom ? level : policy.memoryPressure();
    }

    @Override
    public long smallestPartitionBytes() {
        return policy.smallestPartitionBytes();
    }

    @Override
    public boolean makes(Choice choice, boolean pays) {
        return policy.makes(choice, pays);
    }

    @Override
    public <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return submit(
                () -> Hashing.sha256().hashBytes(SerializationUtils.serialize(code)),
                () -> actions.run(dataset, partitions, code));
    }

    @Override
    public <R extends Serializable> List<R> take(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return actions.take(dataset, partitions, code);
    }

    @Override
    public List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles) {
        return submit(
                () -> shuffles.stream().map(shuffle -> shuffle.handle().id()).toList(),
                () -> actions.materialize(shuffles));
    }

    private <T> T submit(Supplier<Object> identity, Supplier<T> action) {
        wasRepeated = failure != null && failed.contains(identity.get());
        if (failure != null && wasRepeated) {
            throw failure;
        }
        try {
            T answer = action.get();
            done++;
            return answer;
        } catch (ActionFailed thrown) {
            if (thrown.reason() == FailureReason.OUT_OF_MEMORY) {
                failure = thrown;
                failed.add(identity.get());
            }
            throw thrown;
        }
    }
}
