package dev.croupier.lineage;

import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.Pins;
import dev.croupier.proto.MaterializedShuffle;
import dev.croupier.shuffle.fetch.BucketTotals;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.ShuffleWriter;
import dev.croupier.storage.Storages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;

/**
 * Runs actions on the calling thread, for tests of an engine. Code and results are really serialized, buckets stay in
 * memory, and whatever a task throws reaches the caller with no retry.
 */
public final class InlineRuntime implements Actions, AutoCloseable {
    private static final long MEMORY = 256L << 20;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Segment(int map, int bucket, byte[] bytes) {}

    private final Path folder;
    private final Storages storages;
    private final String uid = UUID.randomUUID().toString();
    private final Pins pins = new Pins();
    private final Instant startTime = Instant.now();
    private final Map<String, List<Segment>> outputs = new HashMap<>();
    private final Map<String, Long> records = new HashMap<>();
    private final Map<Class<?>, AutoCloseable> slotResources = new LinkedHashMap<>();
    private final TaskCounters metrics = new TaskCounters();
    private final Set<String> choices = new LinkedHashSet<>();
    private int taskSlots = 2;
    private long taskMemory = MEMORY;
    private int tasks;
    private int takes;
    private long shuffledBytes;
    private final Map<String, Long> dataBytes = new HashMap<>();
    private long shuffledRecords;

    /** Works inside {@code folder}, which should be apart from the volumes. */
    public InlineRuntime(Path folder, Map<String, Path> volumes) {
        this.folder = folder;
        this.storages = new Storages(volumes);
    }

    public InlineRuntime withTaskSlots(int slots) {
        taskSlots = slots;
        return this;
    }

    public InlineRuntime withTaskMemory(long bytes) {
        taskMemory = bytes;
        return this;
    }

    public JobEnvironment environment() {
        return new JobEnvironment(
                uid,
                startTime,
                taskSlots,
                taskMemory,
                MEMORY,
                storages,
                created(folder.resolve("driver")),
                new JobOutputs(uid, storages),
                pins);
    }

    /** Those of all this job's drivers. */
    public Pins pins() {
        return pins;
    }

    /** A new attempt at {@code partition}, outside any stage. */
    public TaskContext task(int partition) {
        return new Task(partition, Set.of());
    }

    /** The map and result tasks that have run. */
    public int tasks() {
        return tasks;
    }

    /** The actions that a driver might have run itself. */
    public int takes() {
        return takes;
    }

    @Override
    public <R extends Serializable> List<R> take(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        takes++;
        return run(dataset, partitions, code);
    }

    public int shuffles() {
        return outputs.size();
    }

    public long shuffledBytes() {
        return shuffledBytes;
    }

    public long shuffledRecords() {
        return shuffledRecords;
    }

    /** What the datasets that have run say was chosen. */
    public Set<String> choices() {
        return choices;
    }

    /** What the code of all tasks has counted. */
    public TaskCounters metrics() {
        return metrics;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        try {
            Set<ShuffleHandle> parents = runParents(dataset);
            ResultCode<R> copy = SerializationUtils.roundtrip(code);
            List<R> results = new ArrayList<>();
            for (int partition : partitions) {
                attempt(
                        new Task(partition, parents),
                        task -> results.add(SerializationUtils.roundtrip(copy.run(task))));
            }
            return results;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles) {
        List<ShuffleSizes> sizes = new ArrayList<>();
        for (ShuffleDependency shuffle : shuffles) {
            String id = shuffle.handle().id();
            try {
                if (!outputs.containsKey(id)) {
                    runMapStage(shuffle);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            long[] bytes = new long[shuffle.handle().buckets()];
            outputs.get(id).forEach(segment -> bytes[segment.bucket()] += segment.bytes().length);
            BucketTotals totals = new BucketTotals(bytes.length);
            totals.add("inline", bytes);
            sizes.add(ShuffleSizes.of(
                    totals,
                    MaterializedShuffle.newBuilder()
                            .setRecords(records.get(id))
                            .setDataBytes(dataBytes.getOrDefault(id, 0L))
                            .build()));
        }
        return sizes;
    }

    @Override
    public void close() {
        closeSlotResources();
        storages.close();
    }

    private Set<ShuffleHandle> runParents(Dataset dataset) throws IOException {
        Set<ShuffleHandle> parents = new LinkedHashSet<>();
        choices.addAll(dataset.choices());
        for (Dependency dependency : dataset.dependencies()) {
            if (dependency instanceof ShuffleDependency shuffle) {
                if (!outputs.containsKey(shuffle.handle().id())) {
                    runMapStage(shuffle);
                }
                parents.add(shuffle.handle());
            } else {
                parents.addAll(runParents(dependency.parent()));
            }
        }
        return parents;
    }

    private void runMapStage(ShuffleDependency shuffle) throws IOException {
        Set<ShuffleHandle> parents = runParents(shuffle.parent());
        byte[] bytes = new byte[shuffle.code().remaining()];
        shuffle.code().get(bytes);
        MapCode code = SerializationUtils.deserialize(bytes);
        List<Segment> segments = new ArrayList<>();
        dataBytes.remove(shuffle.handle().id());
        long recordsBefore = shuffledRecords;
        for (int map = 0; map < shuffle.handle().maps(); map++) {
            attempt(
                    new Task(map, parents),
                    task -> code.run(task, new Writer(shuffle.handle(), task.partition(), segments)));
        }
        outputs.put(shuffle.handle().id(), segments);
        records.put(shuffle.handle().id(), shuffledRecords - recordsBefore);
    }

    private interface Work {
        void run(Task task) throws IOException;
    }

    private void attempt(Task task, Work work) throws IOException {
        tasks++;
        try {
            work.run(task);
        } catch (IOException | RuntimeException e) {
            closeSlotResources();
            throw e;
        }
        try (Stream<Path> files = Files.walk(task.scratch())) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void closeSlotResources() {
        for (AutoCloseable resource : slotResources.values()) {
            try {
                resource.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
        slotResources.clear();
    }

    private static Path created(Path folder) {
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Writer implements ShuffleWriter {
        private final ShuffleHandle shuffle;
        private final int map;
        private final List<Segment> segments;

        Writer(ShuffleHandle shuffle, int map, List<Segment> segments) {
            this.shuffle = shuffle;
            this.map = map;
            this.segments = segments;
        }

        @Override
        public void addSegment(int bucket, InputStream content) throws IOException {
            if (bucket < 0 || bucket >= shuffle.buckets()) {
                throw new IllegalArgumentException("bucket " + bucket + " is out of range");
            }

            byte[] bytes = content.readAllBytes();
            segments.add(new Segment(map, bucket, bytes));
            shuffledBytes += bytes.length;
        }

        @Override
        public void addRecords(long records, long inMemory) {
            dataBytes.merge(shuffle.id(), inMemory, Long::sum);
            shuffledRecords += records;
        }
    }

    private final class Task implements TaskContext, ShuffleReader {
        private final int partition;
        private final Set<ShuffleHandle> parents;
        private final String attemptId = UUID.randomUUID().toString();
        private final Path scratch = created(slotFolder().resolve(attemptId));

        Task(int partition, Set<ShuffleHandle> parents) {
            this.partition = partition;
            this.parents = parents;
        }

        @Override
        public Segments read(ShuffleHandle shuffle, int from, int to, int fromMap, int toMap) {
            if (!parents.contains(shuffle)) {
                throw new IllegalStateException("the task's stage does not depend on " + shuffle);
            }
            Iterator<Segment> segments = outputs.get(shuffle.id()).stream()
                    .filter(segment -> segment.bucket() >= from && segment.bucket() < to)
                    .filter(segment -> segment.map() >= fromMap && segment.map() < toMap)
                    .iterator();
            return new Segments() {
                @Override
                public InputStream next() {
                    return segments.hasNext()
                            ? new ByteArrayInputStream(segments.next().bytes())
                            : null;
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public int partition() {
            return partition;
        }

        @Override
        public String attemptId() {
            return attemptId;
        }

        @Override
        public ShuffleReader shuffles() {
            return this;
        }

        @Override
        public Storages storages() {
            return storages;
        }

        @Override
        public TaskCounters metrics() {
            return metrics;
        }

        @Override
        public long engineMemory() {
            return taskMemory;
        }

        @Override
        public Path scratch() {
            return scratch;
        }

        @Override
        public Path slotFolder() {
            return folder.resolve("slot");
        }

        @Override
        public <T extends AutoCloseable> T slotResource(Class<T> type, Supplier<T> factory) {
            if (!slotResources.containsKey(type)) {
                slotResources.put(type, factory.get());
            }
            return type.cast(slotResources.get(type));
        }

        @Override
        public void onCancel(Runnable action) {}
    }
}
