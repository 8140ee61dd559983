package dev.croupier.cli.local;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.MemoryBudget;
import dev.croupier.protocol.ProcessSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/**
 * Keeps a child for each process that the job wants, and a folder for each shuffle volume. A local job is never held:
 * it has no queue to wait in, and nothing could resume it.
 */
final class LocalLauncher implements AutoCloseable {
    /** How long a child has to clean up before it is killed. */
    private static final int GRACE_SECONDS = 20;

    private static final PodState NO_ROOM =
            new PodState.Blocked(WaitReason.UNSCHEDULABLE, "the executors that run take all of --memory");

    private final LocalJob job;
    private final JobIdentity identity;
    private final Address coordinator;
    private final Function<ProcessSettings, Child> starter;
    private final Map<String, Child> children = new LinkedHashMap<>();
    private final Set<String> drivers = new HashSet<>();
    private int graceSeconds = GRACE_SECONDS;

    LocalLauncher(LocalJob job, JobIdentity identity, Address coordinator, Function<ProcessSettings, Child> starter) {
        this.job = job;
        this.identity = identity;
        this.coordinator = coordinator;
        this.starter = starter;
    }

    Map<String, PodState> converge(Wanted wanted) {
        Map<String, Supplier<ProcessSettings>> processes = new LinkedHashMap<>();
        drivers.add(wanted.driverId());
        processes.put(wanted.driverId(), () -> driver(wanted.driverId()));
        wanted.volumes().forEach(volume -> processes.put(volume.serverId(), () -> server(volume)));
        List<Wanted.Executor> fitting = fitting(wanted.executors());
        fitting.forEach(executor -> processes.put(executor.id(), () -> executor(executor)));
        processes.forEach((id, settings) -> children.computeIfAbsent(id, unused -> starter.apply(settings.get())));

        Map<String, PodState> states = new HashMap<>();
        wanted.executors().forEach(executor -> states.put(executor.id(), NO_ROOM));
        children.keySet().removeIf(id -> !processes.containsKey(id) && hasEnded(id));
        children.forEach((id, child) -> {
            if (!processes.containsKey(id)) {
                child.stop();
            }
            states.put(id, child.ending().isDone() ? child.ending().join() : new PodState.Running());
        });
        return states;
    }

    /** Has {@link #close} wait only as long as the others need. */
    void expectAStuckChild() {
        graceSeconds = 2;
    }

    /** Stops the driver last, so that no task adds to the staging folders while it removes them. */
    @Override
    public void close() {
        for (boolean driver : List.of(false, true)) {
            stopAll(children.entrySet().stream()
                    .filter(child -> drivers.contains(child.getKey()) == driver)
                    .map(Map.Entry::getValue)
                    .toList());
        }
    }

    /** Those that were started, and those that fit beside them: a larger executor takes the place of several. */
    private List<Wanted.Executor> fitting(List<Wanted.Executor> executors) {
        List<Wanted.Executor> fitting = new ArrayList<>(executors);
        fitting.removeIf(executor -> !children.containsKey(executor.id()));
        long free = job.machine().memory()
                - fitting.stream().mapToLong(Wanted.Executor::memoryBytes).sum();
        for (Wanted.Executor executor : executors) {
            if (!children.containsKey(executor.id()) && executor.memoryBytes() <= free) {
                fitting.add(executor);
                free -= executor.memoryBytes();
            }
        }
        return fitting;
    }

    private boolean hasEnded(String id) {
        Child child = children.get(id);
        return child != null && child.ending().isDone();
    }

    private void stopAll(List<Child> stopping) {
        stopping.forEach(Child::stop);
        CompletableFuture.allOf(stopping.stream().map(Child::ending).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, graceSeconds, SECONDS)
                .join();
        stopping.forEach(Child::kill);
    }

    private ProcessSettings driver(String id) {
        return new ProcessSettings.Driver(
                common(id, Machine.DRIVER_MEMORY),
                coordinator.sibling(),
                job.scratch().folder(),
                job.volumes());
    }

    private ProcessSettings server(Wanted.Volume volume) {
        long memory = MemoryBudget.shuffleServerTotal(job.machine().cores());
        return new ProcessSettings.ShuffleServer(
                common(volume.serverId(), memory), coordinator.sibling(), shuffleFolder(volume.id()));
    }

    private ProcessSettings executor(Wanted.Executor executor) {
        return new ProcessSettings.Executor(
                common(executor.id(), executor.memoryBytes()),
                1,
                job.scratch().folder(),
                job.volumes(),
                executor.volumeId().map(this::shuffleFolder));
    }

    private ProcessSettings.Common common(String id, long memory) {
        return new ProcessSettings.Common(coordinator, identity, id, memory, job.engine());
    }

    private ProcessSettings.ShuffleFolder shuffleFolder(String volumeId) {
        Path folder = job.scratch().folder().resolve(volumeId);
        return Uncheck.get(() -> new ProcessSettings.ShuffleFolder(volumeId, Files.createDirectories(folder)));
    }
}
