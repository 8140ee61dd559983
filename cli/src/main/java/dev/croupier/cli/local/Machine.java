package dev.croupier.cli.local;

import com.sun.management.OperatingSystemMXBean;
import dev.croupier.crd.Limits;
import dev.croupier.failure.JobFailure;
import dev.croupier.protocol.MemoryBudget;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** What a local run may use. Each core is an executor, with an equal share of the memory. */
public record Machine(int cores, long memory) {
    private static final long MIB = 1L << 20;
    private static final long LEAST_FOR_A_CORE = 384 * MIB;
    static final long DRIVER_MEMORY = 1024 * MIB;

    /** What was not asked for is half of this machine's memory, and as many of its cores as the memory allows. */
    public static Machine of(@Nullable Integer cores, @Nullable Long memory) {
        if (cores != null && (cores < 1 || cores > Limits.MAX_EXECUTORS)) {
            throw JobFailure.invalidJob("--cores must be from 1 to " + Limits.MAX_EXECUTORS);
        }
        long least = LEAST_FOR_A_CORE * (cores == null ? 1 : cores);
        long total = memory == null ? Math.max(installedMemory() / 2, least) : memory;
        if (total < least) {
            throw JobFailure.invalidJob("--memory must be at least " + least / MIB + "Mi, which is "
                    + LEAST_FOR_A_CORE / MIB + "Mi for each core");
        }
        int fitting = (int) Math.min(Runtime.getRuntime().availableProcessors(), total / LEAST_FOR_A_CORE);
        return new Machine(cores == null ? fitting : cores, total);
    }

    /** A program's tasks work on the heap, which in a run of threads is this JVM's. */
    Machine withinHeap() {
        return new Machine(
                cores,
                Math.max(
                        LEAST_FOR_A_CORE * cores,
                        Math.min(memory, Runtime.getRuntime().maxMemory())));
    }

    long executorMemory() {
        return memory / cores / MIB * MIB;
    }

    /** For a task that has run out of memory: all of it, with no other executor beside. */
    long largestExecutor() {
        return memory / MIB * MIB;
    }

    long taskMemory() {
        return MemoryBudget.forExecutor(executorMemory(), 1).engine();
    }

    /** In a container, its limit. */
    private static long installedMemory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }
}
