package dev.croupier.local;

import dev.croupier.driver.ActionGraph;
import dev.croupier.executor.TaskAttempt;
import dev.croupier.executor.TaskSlot;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.MapCode;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.lineage.TaskContext;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.MaterializedShuffle;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Goal;
import dev.croupier.shuffle.ShuffleManager;
import dev.croupier.shuffle.VolumeShuffleManager;
import dev.croupier.shuffle.fetch.AttemptReader;
import dev.croupier.shuffle.fetch.BucketTotals;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.MapOutputWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.lang3.SerializationUtils;

/**
 * Runs each task once, on the caller's thread, where a debugger can follow it and what it throws reaches the caller. Code
 * and results are copied through their bytes, as between pods.
 */
public final class InlineActions implements Actions, AutoCloseable {
    private final InlineScheduler scheduler = new InlineScheduler();
    private final ShuffleManager shuffles;
    private final TaskSlot slot;

    /** The outputs of each shuffle, by map. None is ever lost. */
    private final Map<String, SortedMap<Integer, MapStatus>> outputs = new HashMap<>();

    private boolean closed;

    public InlineActions(JobEnvironment environment) {
        shuffles = VolumeShuffleManager.local(new ShuffleFolder(InlineScheduler.HERE, environment.scratch()));
        slot = new TaskSlot(environment.scratch().resolve("slot"), environment.storages(), environment.taskMemory());
    }

    @Override
    public synchronized <R extends Serializable> List<R> run(
            Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        ResultCode<R> sent = SerializationUtils.roundtrip(code);
        SortedMap<Integer, R> results = new TreeMap<>();
        run(
                ActionGraph.of(dataset),
                new Goal.Results(0, partitions, false),
                (attempt, task) -> results.put(attempt.task(), SerializationUtils.roundtrip(sent.run(task))));
        return new ArrayList<>(results.values());
    }

    @Override
    public synchronized List<ShuffleSizes> materialize(List<ShuffleDependency> wanted) {
        run(ActionGraph.of(wanted), new Goal.Shuffles(ActionGraph.ids(wanted)), (attempt, task) -> {});
        return wanted.stream().map(ShuffleDependency::handle).map(this::sizes).toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        slot.close();
    }

    private interface ResultTask {
        void run(Attempt attempt, TaskContext task) throws IOException;
    }

    private void run(ActionGraph graph, Goal goal, ResultTask resultTask) {
        if (closed) {
            throw new IllegalStateException("this LocalContext has been closed");
        }
        Map<String, MapCode> codes = new HashMap<>();
        scheduler.run(graph, goal, attempt -> {
            try (AttemptReader reader = shuffles.reader(this::locations)) {
                return slot.run(new TaskAttempt(attempt.id(), attempt.partition()), reader, task -> {
                    if (attempt.target() instanceof Attempt.ToShuffle map) {
                        ShuffleDependency shuffle = graph.shuffle(map.shuffle().id());
                        runMap(
                                codes.computeIfAbsent(shuffle.handle().id(), id -> shuffle.decode()),
                                shuffle.handle(),
                                task);
                    } else {
                        resultTask.run(attempt, task);
                    }
                    return InlineScheduler.success(attempt);
                });
            }
        });
    }

    private void runMap(MapCode code, ShuffleHandle shuffle, TaskContext task) throws IOException {
        try (MapOutputWriter writer = shuffles.writer(shuffle, task.partition(), task.attemptId(), "")) {
            code.run(task, writer);
            outputs.computeIfAbsent(shuffle.id(), id -> new TreeMap<>()).put(task.partition(), writer.finish());
        }
    }

    private Collection<MapStatus> outputs(String shuffleId) {
        return outputs.getOrDefault(shuffleId, new TreeMap<>()).values();
    }

    private List<MapLocation> locations(String shuffleId) {
        return outputs(shuffleId).stream().map(MapStatus::getLocation).toList();
    }

    /** A program asks only for the totals. */
    private ShuffleSizes sizes(ShuffleHandle shuffle) {
        Collection<MapStatus> maps = outputs(shuffle.id());
        return ShuffleSizes.of(
                new BucketTotals(shuffle.buckets()),
                MaterializedShuffle.newBuilder()
                        .setBytes(maps.stream().mapToLong(MapStatus::getBytes).sum())
                        .setRecords(
                                maps.stream().mapToLong(MapStatus::getRecords).sum())
                        .setDataBytes(
                                maps.stream().mapToLong(MapStatus::getDataBytes).sum())
                        .build());
    }
}
