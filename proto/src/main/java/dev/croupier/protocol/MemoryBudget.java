package dev.croupier.protocol;

import java.util.List;

/**
 * How one process divides its memory, in bytes. What the three parts leave is for the JVM's own code, classes and
 * stacks, and for what DuckDB holds beyond its limit. A 512Mi executor gets 96, 32 and 192 MiB, with which a spilling
 * sort was measured to peak at 437 MiB.
 *
 * @param direct for the network buffers of gRPC
 * @param engine for DuckDB, shared evenly among an executor's task slots. In a Java program's process it is the part
 *     of the heap that records may fill before they spill.
 * @param parallel whether several cores fill the heap, and so should collect it
 */
public record MemoryBudget(long heap, long direct, long engine, boolean parallel) {
    private static final long MIB = 1L << 20;

    /** With less, DuckDB cannot hold the blocks that it needs in order to spill. */
    private static final long LEAST_ENGINE = 96 * MIB;

    /**
     * Divides an executor's memory.
     *
     * @throws IllegalArgumentException with a message for the user, if {@code total} is too small
     */
    public static MemoryBudget forExecutor(long total, int slots) {
        long heap = 48 * MIB + total / 16 + 16 * MIB * slots;
        long direct = 16 * MIB + total / 64 + 8 * MIB * slots;
        long engine = total - heap - direct - margin(total) - 16 * MIB * (slots - 1);
        if (engine < LEAST_ENGINE * slots) {
            throw tooSmall(total, slots + (slots == 1 ? " core" : " cores"), 192 + 192L * slots);
        }
        return new MemoryBudget(heap, direct, engine, false);
    }

    /**
     * Divides a driver's memory. Its heap is larger than an executor's, to hold listings and results.
     *
     * @throws IllegalArgumentException with a message for the user, if {@code total} is too small
     */
    public static MemoryBudget forDriver(long total) {
        long heap = total * 3 / 8;
        long direct = 32 * MIB;
        long engine = total - heap - direct - margin(total);
        if (engine < LEAST_ENGINE) {
            throw tooSmall(total, "a driver", 512);
        }
        return new MemoryBudget(heap, direct, engine, false);
    }

    /** As {@link #forExecutor(long, int)}. An engine that works on the heap gets DuckDB's memory there. */
    public static MemoryBudget forExecutor(long total, int slots, EngineKind engine) {
        MemoryBudget steps = forExecutor(total, slots);
        return engine.worksOnHeap() ? steps.asHeap(total, slots) : steps;
    }

    /** As {@link #forDriver(long)}. An engine that works on the heap gets DuckDB's memory there. */
    public static MemoryBudget forDriver(long total, EngineKind engine) {
        return engine.worksOnHeap() ? forDriver(total).asHeap(total, 1) : forDriver(total);
    }

    /** The memory to give a shuffle server that {@code taskSlots} tasks may fetch from at once. */
    public static long shuffleServerTotal(int taskSlots) {
        return 256 * MIB + taskSlots / 2 * MIB;
    }

    /** Divides what {@link #shuffleServerTotal} gave. */
    public static MemoryBudget forShuffleServer(long total) {
        return new MemoryBudget(total / 4, total * 3 / 4 - 128 * MIB, 0, false);
    }

    /** The flags that hold a JVM to this budget, and end it if its heap runs out. */
    public List<String> jvmFlags() {
        return List.of(
                "-Xmx" + heap / MIB + "m",
                "-XX:MaxDirectMemorySize=" + direct / MIB + "m",
                parallel ? "-XX:+UseParallelGC" : "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError");
    }

    /** Takes back the part of the margin that was DuckDB's. The rest of the heap is for functions and for garbage. */
    private MemoryBudget asHeap(long total, int slots) {
        long whole = heap + engine + total / 8 - 32 * MIB;
        return new MemoryBudget(whole, direct, whole * 2 / 5, slots > 1);
    }

    private static long margin(long total) {
        return 96 * MIB + total * 3 / 16;
    }

    private static IllegalArgumentException tooSmall(long total, String user, long enoughMebibytes) {
        return new IllegalArgumentException(
                total / MIB + "Mi of memory is too little for " + user + ": give at least " + enoughMebibytes + "Mi");
    }
}
