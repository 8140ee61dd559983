package dev.croupier.executor;

import dev.croupier.storage.Storages;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An executor's task slots, which share its task memory evenly, unless one task is to have it all. */
final class Slots implements AutoCloseable {
    private final long memory;
    private final List<TaskSlot> slots;
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    Slots(Path scratch, Storages storages, int count, long memoryOfEach) {
        memory = memoryOfEach;
        slots = IntStream.range(0, count)
                .mapToObj(index -> new TaskSlot(scratch.resolve("slot-" + index), storages, memoryOfEach))
                .toList();
    }

    /** If {@code alone}, it first waits for the others, where a cancelled attempt may linger, and empties them. */
    <T> T use(int index, boolean alone, Function<TaskSlot, T> work) {
        Lock lock = alone ? use.writeLock() : use.readLock();
        TaskSlot slot = slots.get(index);
        lock.lock();
        try {
            if (alone) {
                slots.stream().filter(other -> !other.equals(slot)).forEach(TaskSlot::close);
                slot.resize(memory * slots.size());
            }
            return work.apply(slot);
        } finally {
            if (alone) {
                slot.resize(memory);
            }
            lock.unlock();
        }
    }

    /** Leaves the slots open if an attempt has refused to end, since its engine cannot be closed under it. */
    @Override
    public void close() {
        if (use.writeLock().tryLock()) {
            try {
                slots.forEach(TaskSlot::close);
            } finally {
                use.writeLock().unlock();
            }
        }
    }
}
