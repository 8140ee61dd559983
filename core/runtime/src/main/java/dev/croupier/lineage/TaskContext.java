package dev.croupier.lineage;

import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.storage.Storages;
import java.nio.file.Path;
import java.util.function.Supplier;

/** What one attempt at a task may use. */
public interface TaskContext {
    int partition();

    /** Random, unique to this attempt, and safe in a file name. */
    String attemptId();

    ShuffleReader shuffles();

    Storages storages();

    TaskCounters metrics();

    /** The bytes that the task's engine may hold before it spills: DuckDB outside the heap, or a program's records on it. */
    long engineMemory();

    /** An empty folder inside {@link #slotFolder}, removed when the attempt ends. */
    Path scratch();

    /** The folder of the executor's task slot, which runs one attempt at a time. */
    Path slotFolder();

    /**
     * Something costly to make, shared by the attempts that this slot runs one after another. It is closed when the
     * executor ends, and after an attempt that did not succeed.
     */
    <T extends AutoCloseable> T slotResource(Class<T> type, Supplier<T> factory);

    /** Has {@code action} run, on another thread, if the attempt is cancelled. The task's thread is interrupted too. */
    void onCancel(Runnable action);
}
