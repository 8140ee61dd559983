package dev.croupier.local;

import static java.util.Objects.requireNonNull;

import dev.croupier.executor.Attempt;
import dev.croupier.executor.TaskSlot;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.MapCode;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.Serialization;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.shuffle.ShuffleHandle;
import dev.croupier.shuffle.ShuffleReader;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Runs each task once, on the caller's thread, where a debugger can follow it. Code and results are copied through
 * their bytes, as between pods.
 */
final class LocalActions implements Actions, AutoCloseable {
    private final JobEnvironment environment;
    private final TaskSlot slot;
    private final Map<String, ShuffleFile> shuffles = new HashMap<>();
    private boolean closed;

    LocalActions(JobEnvironment environment) {
        this.environment = environment;
        slot = new TaskSlot(environment.scratch().resolve("slot"), environment.storages(), environment.taskMemory());
    }

    @Override
    public synchronized <R extends Serializable> List<R> run(
            Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        try {
            runMissingShuffles(dataset.dependencies());
            ResultCode<R> sent = copy(code);
            List<R> results = new ArrayList<>();
            for (int partition : partitions) {
                results.add(copy(attempt(partition, sent::run)));
            }
            return results;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized List<ShuffleSizes> materialize(List<ShuffleDependency> wanted) {
        try {
            runMissingShuffles(wanted);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return wanted.stream()
                .map(shuffle -> file(shuffle.handle()).sizes(shuffle.handle().buckets()))
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        slot.close();
    }

    /** Parents first, and without recursion, since a lineage may be of any depth. */
    private void runMissingShuffles(List<? extends Dependency> needed) throws IOException {
        if (closed) {
            throw new IllegalStateException("this LocalContext has been closed");
        }
        Set<Dataset> entered = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Dependency> stack = new ArrayDeque<>(needed);
        while (!stack.isEmpty()) {
            Dependency next = stack.element();
            if (next instanceof ShuffleDependency shuffle
                    && shuffles.containsKey(shuffle.handle().id())) {
                stack.pop();
            } else if (entered.add(next.parent())) {
                next.parent().dependencies().forEach(stack::push);
            } else if (stack.pop() instanceof ShuffleDependency shuffle) {
                runMaps(shuffle);
            }
        }
    }

    private void runMaps(ShuffleDependency shuffle) throws IOException {
        ByteBuffer buffer = shuffle.code();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        MapCode code = (MapCode) Serialization.fromBytes(bytes);
        ShuffleFile file = new ShuffleFile(environment.scratch());
        for (int map = 0; map < shuffle.handle().maps(); map++) {
            attempt(map, task -> {
                code.run(task, file);
                return file;
            });
            file.endMap();
        }
        shuffles.put(shuffle.handle().id(), file);
    }

    private ShuffleFile file(ShuffleHandle shuffle) {
        return requireNonNull(shuffles.get(shuffle.id()));
    }

    private <T> T attempt(int partition, TaskSlot.Work<T> work) throws IOException {
        ShuffleReader reader =
                (shuffle, from, to, fromMap, toMap) -> file(shuffle).read(from, to, fromMap, toMap);
        return slot.run(new Attempt(UUID.randomUUID().toString(), partition), reader, work);
    }

    @SuppressWarnings("unchecked") // What is read is what was written.
    private static <T extends Serializable> T copy(T value) throws IOException {
        return (T) Serialization.fromBytes(Serialization.toBytes(value));
    }
}
