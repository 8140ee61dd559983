package dev.croupier.planner.exchange;

import com.google.common.math.LongMath;
import dev.croupier.crd.Limits;
import dev.croupier.planner.algebra.Origin;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What sizes mean for a plan: how many tasks, and what is small enough for each task to hold.
 *
 * @param partitions the count for every shuffle whose step gives none, if the job has one
 */
public record Sizing(
        int taskSlots, long taskMemory, @Nullable Integer partitions, Policy policy) {
    private static final long LARGEST_PARTITION_BYTES = 256 << 20;
    /** The hash table of a larger one misses the processor's cache more. Very many would make small files and segments. */
    private static final long QUICKEST_PARTITION_BYTES = 64 << 20;

    private static final long MOST_QUICK_WAVES = 16;

    private static final long LARGEST_BROADCAST_BYTES = 64 << 20;

    /** A hash table takes some three times its rows, and broadcasts may have half of a task's memory. */
    private static final int MEMORY_PER_BROADCAST_BYTE = 6;

    /** A task spills well up to here, which is cheaper than a second shuffle. */
    private static final long OUTGROWN = 4;

    /** How many tasks take the place of one that has run out of memory. */
    private static final int SHRINKAGE = 8;

    /** Whether tasks have run out of memory, so that only sizes which were measured are to be trusted. */
    boolean isFrugal() {
        return policy.memoryPressure() > 0;
    }

    private static final long LEAST_SHRUNK_BYTES = 4 << 10;

    /** The count that the user has given for an operator's shuffle. */
    Optional<Integer> asked(Origin origin) {
        return Optional.ofNullable(origin.partitions() != null ? origin.partitions() : partitions);
    }

    /** The count that fills every slot evenly with tasks that fit in memory. */
    int partitions(long bytes) {
        long fitting =
                Math.max(fitting(bytes), Math.min(bytes / QUICKEST_PARTITION_BYTES, MOST_QUICK_WAVES * taskSlots));
        long count = fitting > taskSlots
                ? (fitting + taskSlots - 1) / taskSlots * taskSlots
                : Math.max(fitting, Math.min(taskSlots, 1 + bytes / policy.smallestPartitionBytes()));
        return (int) Math.min(count, Limits.MAX_PARTITIONS);
    }

    /** Whether rows that turned out to be so many are repartitioned into more buckets than they are in. */
    boolean repartitions(long bytes, Partitioning.Hashed present) {
        return !present.fixed()
                && !present.refined()
                && partitions(bytes) > 1
                && policy.makes(
                        Choice.REPARTITION,
                        Math.min(fitting(bytes), Limits.MAX_PARTITIONS) >= OUTGROWN * present.buckets());
    }

    /** Whether so many bytes are sent to every task of the other side, which may not be planned yet. */
    boolean broadcasts(long bytes, Optional<Fragment> probe) {
        return policy.makes(Choice.BROADCAST, fitsInEachTask(bytes, probe));
    }

    /** Whether each task can hold so many bytes, and all together copy less than a shuffle would. */
    boolean fitsInEachTask(long bytes, Optional<Fragment> probe) {
        long room = taskMemory / MEMORY_PER_BROADCAST_BYTE / shrinkage()
                - probe.map(Fragment::heldBytes).orElse(0L);
        return bytes <= Math.min(room, LARGEST_BROADCAST_BYTES)
                && probe.map(large -> (double) bytes * large.partitions()
                                <= 2.0 * large.inputBytes() + LARGEST_BROADCAST_BYTES)
                        .orElse(true);
    }

    /** How many tasks of a fragment each slot runs. */
    int waves(Fragment fragment) {
        return (fragment.partitions() + taskSlots - 1) / taskSlots;
    }

    static String count(long rows) {
        return String.format(Locale.ROOT, "%,d %s", rows, rows == 1 ? "row" : "rows");
    }

    static String size(long bytes) {
        return String.format(Locale.ROOT, "%,d MiB", Math.max(1, bytes >> 20));
    }

    private long fitting(long bytes) {
        long usual = Math.min(Integer.MAX_VALUE, 1 + bytes / Math.min(taskMemory / 2, LARGEST_PARTITION_BYTES));
        return Math.max(usual, Math.min(usual * shrinkage(), bytes / LEAST_SHRUNK_BYTES));
    }

    private long shrinkage() {
        return LongMath.pow(SHRINKAGE, policy.memoryPressure());
    }
}
