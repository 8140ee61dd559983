package dev.croupier.planner.exchange;

import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a job planned again with smaller tasks after one has run out of memory. The new plan is the old one up to the round
 * that failed, so the stages that had finished keep their fingerprints and do not run again.
 */
public final class MemoryPressure implements Policy, Actions {
    private static final int HIGHEST = 3;

    /** Up to here, tasks are set up differently even if they are no smaller. */
    private static final int HIGHEST_WITH_NEW_SETTINGS = 2;

    /** The stages of an action, by their names, and how many tasks they have. */
    private record Shape(List<String> names, long tasks) {
        static Shape of(List<Dataset> stages) {
            return new Shape(
                    stages.stream()
                            .map(stage -> stage.name() + " at " + stage.callSite())
                            .toList(),
                    stages.stream().mapToLong(Dataset::partitions).sum());
        }
    }

    private record Failed(ActionFailed cause, Shape shape, int place) {}

    private final Policy policy;
    private final Actions actions;
    private @Nullable Failed failed;
    private int level;
    private boolean wasNoSmaller;
    private boolean hasGoneBack;

    /** The actions of this plan that have succeeded, which is the clock of the three below. */
    private int done;

    private int lastAsked;
    private int lastShuffle;
    private int appliesFrom = Integer.MAX_VALUE;

    public MemoryPressure(Policy policy, Actions actions) {
        this.policy = policy;
        this.actions = actions;
    }

    /** Call it before each plan. */
    public void startOver() {
        done = 0;
        lastAsked = 0;
        lastShuffle = Integer.MAX_VALUE;
    }

    /** Says whether another plan may succeed where one has ended so. */
    public boolean mayMend(RuntimeException thrown) {
        if (failed == null
                || !thrown.equals(failed.cause())
                || TaskOutOfMemory.isOfOneValue(String.valueOf(thrown.getMessage()))) {
            return false;
        } else if (wasNoSmaller) {
            // The count of a sort's tasks, for one, is that of the shuffle before them.
            boolean goesBack = mayGoBack();
            hasGoneBack = true;
            appliesFrom = Math.min(appliesFrom, lastShuffle);
            return goesBack;
        }
        appliesFrom = Math.min(appliesFrom, lastAsked);
        return ++level <= HIGHEST;
    }

    @Override
    public int memoryPressure() {
        lastAsked = done;
        return done >= appliesFrom ? level : 0;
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
        return submit(Shape.of(List.of(dataset)), () -> actions.run(dataset, partitions, code));
    }

    @Override
    public <R extends Serializable> List<R> take(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return actions.take(dataset, partitions, code);
    }

    @Override
    public List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles) {
        List<ShuffleSizes> sizes = submit(
                Shape.of(shuffles.stream().map(ShuffleDependency::parent).toList()),
                () -> actions.materialize(shuffles));
        lastShuffle = done - 1;
        return sizes;
    }

    private boolean mayGoBack() {
        return !hasGoneBack && lastShuffle < appliesFrom;
    }

    private <T> T submit(Shape shape, Supplier<T> action) {
        wasNoSmaller = failed != null
                && done >= failed.place()
                && shape.names().equals(failed.shape().names())
                && shape.tasks() <= failed.shape().tasks()
                && (mayGoBack() || level > HIGHEST_WITH_NEW_SETTINGS);
        if (failed != null && wasNoSmaller) {
            throw failed.cause();
        }
        try {
            T answer = action.get();
            done++;
            return answer;
        } catch (ActionFailed thrown) {
            if (thrown.reason() == FailureReason.OUT_OF_MEMORY) {
                failed = new Failed(thrown, shape, done);
                hasGoneBack = false;
            }
            throw thrown;
        }
    }
}
