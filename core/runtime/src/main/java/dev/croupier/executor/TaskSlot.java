package dev.croupier.executor;

import dev.croupier.lineage.TaskContext;
import dev.croupier.lineage.TaskCounters;
import dev.croupier.process.Scratch;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.storage.Storages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder, memory and engine in which one thread runs attempts, one after another. */
public final class TaskSlot implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSlot.class);

    /** Task code, of either kind. */
    public interface Work<T> {
        T run(TaskContext task) throws IOException;
    }

    private final Path folder;
    private final Storages storages;
    private long engineMemory;
    private final Map<Class<?>, AutoCloseable> resources = new LinkedHashMap<>();

    public TaskSlot(Path folder, Storages storages, long engineMemory) {
        this.folder = folder;
        this.storages = storages;
        this.engineMemory = engineMemory;
    }

    public <T> T run(TaskAttempt attempt, ShuffleReader shuffles, Work<T> work) throws IOException {
        boolean succeeded = false;
        try (Scratch scratch = Scratch.create(folder.resolve(attempt.id()))) {
            T result = work.run(new Context(this, attempt, shuffles, scratch.folder(), storages, engineMemory, folder));
            succeeded = true;
            return result;
        } finally {
            if (!succeeded) {
                close();
            }
        }
    }

    /** Changes the memory of later attempts, and closes the resources that were made for the former amount. */
    void resize(long memory) {
        if (memory != engineMemory) {
            close();
            engineMemory = memory;
        }
    }

    /** Closes the slot's resources. A later attempt makes them anew. */
    @Override
    public void close() {
        for (AutoCloseable resource : resources.values()) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.warn("Cannot close {}", resource, e);
            }
        }
        resources.clear();
    }

    private record Context(
            TaskSlot slot,
            TaskAttempt attempt,
            ShuffleReader shuffles,
            Path scratch,
            Storages storages,
            long engineMemory,
            Path slotFolder)
            implements TaskContext {
        @Override
        public int partition() {
            return attempt.partition();
        }

        @Override
        public String attemptId() {
            return attempt.id();
        }

        @Override
        public TaskCounters metrics() {
            return attempt.metrics();
        }

        @Override
        public <T extends AutoCloseable> T slotResource(Class<T> type, Supplier<T> factory) {
            return type.cast(slot.resources.computeIfAbsent(type, unused -> factory.get()));
        }

        @Override
        public void onCancel(Runnable action) {
            attempt.onCancel(action);
        }
    }
}
