package dev.croupier.lineage;

import dev.croupier.storage.Storages;
import java.nio.file.Path;
import java.time.Instant;

/**
 * What a driver's program knows of its job. All but the folder is the same each time the driver runs.
 *
 * @param startTime the one instant that {@code now()} means
 * @param taskSlots how many tasks can run at once
 * @param taskMemory a task's {@link TaskContext#nativeMemory}
 * @param driverMemory the bytes that the driver's engine may hold outside the Java heap
 * @param scratch a folder of this driver's own
 */
public record JobEnvironment(
        String uid,
        Instant startTime,
        int taskSlots,
        long taskMemory,
        long driverMemory,
        Storages storages,
        Path scratch) {}
