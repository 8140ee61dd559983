package dev.croupier.sql.plan;

import dev.croupier.crd.Limits;

/** What sizes mean for a plan: how many tasks, and what is small enough for each task to hold. */
public record Sizing(int taskSlots, long taskMemory, Policy policy) {
    private static final long LARGEST_PARTITION_BYTES = 256 << 20;
    private static final long LARGEST_BROADCAST_BYTES = 64 << 20;

    /** A hash table takes some three times its rows, and broadcasts may have half of a task's memory. */
    private static final int MEMORY_PER_BROADCAST_BYTE = 6;

    /** DuckDB's time to order the joins of a statement grows quickly with their number. */
    private static final int MOST_INPUTS = 12;

    /** Each file or segment costs a task time and buffers, however small it is. */
    private static final int MOST_INLINED_PIECES = 32;

    /** A task spills well up to here, which is cheaper than a second shuffle. */
    private static final long OUTGROWN = 4;

    /** The count that fills every slot evenly with tasks that fit in memory. */
    public int partitions(long bytes) {
        long fitting = fitting(bytes);
        long count = fitting > taskSlots
                ? (fitting + taskSlots - 1) / taskSlots * taskSlots
                : Math.max(fitting, Math.min(taskSlots, 1 + bytes / policy.smallestPartitionBytes()));
        return (int) Math.min(count, Limits.MAX_PARTITIONS);
    }

    /** Whether rows that turned out to be so many are repartitioned into more buckets than they are in. */
    public boolean repartitions(long bytes, int buckets) {
        return policy.makes(Choice.REPARTITION, Math.min(fitting(bytes), Limits.MAX_PARTITIONS) >= OUTGROWN * buckets);
    }

    /** Whether each task of {@code large} can hold so many bytes, and all together copy less than a shuffle would. */
    public boolean suitsBroadcast(long bytes, Relation large) {
        long room = taskMemory / MEMORY_PER_BROADCAST_BYTE - large.size().heldBytes();
        return bytes <= Math.min(room, LARGEST_BROADCAST_BYTES)
                && (double) bytes * large.partitions() <= 2.0 * large.bytes() + LARGEST_BROADCAST_BYTES
                && large.pipeline().inputs() < MOST_INPUTS;
    }

    /**
     * Whether each task of {@code large} computes all of {@code small} for itself. That pays if it is only read, or
     * tiny, and the tasks run more or less at once.
     */
    public boolean inlines(Relation small, Relation large) {
        boolean cheap = switch (small.size().certainty()) {
            case KNOWN -> true;
            case LIKELY_SMALLER ->
                Math.max(small.bytes(), small.pipeline().scannedBytes()) <= policy.smallestPartitionBytes();
            case UNBOUNDED -> false;
        };
        return small.canBeWhole()
                && small.pipeline().inputs() + large.pipeline().inputs() <= MOST_INPUTS
                && policy.makes(
                        Choice.INLINE, cheap && small.pipeline().pieces() <= MOST_INLINED_PIECES && waves(large) <= 2);
    }

    /** Whether every row of one with every row of the other could be too much for a broadcast. */
    public static boolean mayExplode(Relation left, Relation right) {
        double pairs = (double) left.bytes() / Long.BYTES * right.bytes() / Long.BYTES;
        return pairs * 2 * Long.BYTES > LARGEST_BROADCAST_BYTES;
    }

    /** How many tasks of a relation each slot runs. */
    public int waves(Relation relation) {
        return (relation.partitions() + taskSlots - 1) / taskSlots;
    }

    private long fitting(long bytes) {
        return 1 + bytes / Math.min(taskMemory / 2, LARGEST_PARTITION_BYTES);
    }
}
