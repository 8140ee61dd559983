package dev.croupier.executor;

import dev.croupier.process.CoordinatorLink;
import dev.croupier.process.Disruption;
import dev.croupier.process.JobProcess;
import dev.croupier.process.Peers;
import dev.croupier.process.Scratch;
import dev.croupier.program.TaskCodes;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.MemoryBudget;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.shuffle.ShuffleManager;
import dev.croupier.storage.Storages;
import io.grpc.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs tasks, one on each of its cores, until the coordinator has no more for it. */
public final class Executor implements JobProcess {
    private static final long CANCEL_AGAIN_MILLIS = 50;

    private final ProcessSettings.Executor settings;
    private final long slotMemory;
    private final CoordinatorLink coordinator;
    private final Peers peers;
    private final Storages storages;
    private final TaskRunner runner;
    private final Map<String, Attempt> running = new ConcurrentHashMap<>();

    /** Holds the calls that stopping cuts short. Reports are outside it, so that they still arrive. */
    private final Context.CancellableContext polls = Context.ROOT.withCancellation();

    private volatile @Nullable Throwable crash;

    public Executor(ProcessSettings.Executor settings) {
        this.settings = settings;
        slotMemory = MemoryBudget.forExecutor(
                                settings.common().memoryBytes(),
                                settings.cores(),
                                settings.common().program())
                        .engine()
                / settings.cores();
        coordinator = new CoordinatorLink(settings.common());
        peers = new Peers(settings.common().job());
        storages = new Storages(settings.volumes());
        runner = new TaskRunner(
                new StageCache(coordinator, new TaskCodes(storages, settings.scratch())),
                new ShuffleManager(settings.shuffle(), this::resolve, peers),
                peers);
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (coordinator;
                peers;
                storages;
                Scratch scratch = Scratch.create(settings.scratch().resolve(id()))) {
            List<Thread> threads = new ArrayList<>();
            try {
                for (int i = 0; i < settings.cores(); i++) {
                    TaskSlot slot = new TaskSlot(scratch.folder().resolve("slot-" + i), storages, slotMemory);
                    threads.add(new Thread(() -> work(slot), id() + "-slot-" + i));
                    threads.get(i).start();
                }
                coordinator.beat(polls.wrap(this::heartbeat));
            } finally {
                stop();
                cancelUntilEnded(threads);
            }
        }
        Throwable cause = crash;
        if (cause != null) {
            throw new IOException(cause.getMessage(), cause);
        }
    }

    @Override
    public void stop() {
        coordinator.stop();
        polls.close();
    }

    private void work(TaskSlot slot) {
        PullTaskRequest request =
                PullTaskRequest.newBuilder().setExecutorId(id()).build();
        try (slot) {
            while (!coordinator.isStopping()) {
                PullTaskReply reply = polls.call(
                        () -> coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.pullTask(request)));
                if (reply.getExit()) {
                    return;
                }
                if (reply.hasTask()) {
                    attempt(reply.getTask(), slot);
                }
            }
        } catch (Throwable thrown) {
            if (!(thrown instanceof Disruption && coordinator.isStopping())) {
                crash = thrown;
            }
        } finally {
            stop();
        }
    }

    private void attempt(Task task, TaskSlot slot) {
        Attempt attempt = new Attempt(task.getAttemptId(), task.getPartition());
        running.put(attempt.id(), attempt);
        try {
            TaskReport report =
                    runner.run(task, attempt, slot).setExecutorId(id()).build();
            coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.reportTask(report));
        } finally {
            running.remove(attempt.id());
        }
    }

    private void heartbeat() {
        ExecutorHeartbeatReply reply = coordinator.call(
                ExecutorServiceGrpc::newBlockingV2Stub,
                stub -> stub.heartbeat(ExecutorHeartbeat.newBuilder()
                        .setExecutorId(id())
                        .addAllAttemptIds(running.keySet())
                        .build()));
        for (Attempt attempt : running.values()) {
            if (attempt.isCancelled() || reply.getCancelAttemptIdsList().contains(attempt.id())) {
                attempt.cancel();
            }
        }
        if (reply.getExit()) {
            stop();
        }
    }

    private void cancelUntilEnded(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                running.values().forEach(Attempt::cancel);
                thread.join(CANCEL_AGAIN_MILLIS);
            }
        }
    }

    private ResolveVolumeReply resolve(String volumeId) {
        ResolveVolumeRequest request =
                ResolveVolumeRequest.newBuilder().setVolumeId(volumeId).build();
        return coordinator.call(VolumeServiceGrpc::newBlockingV2Stub, stub -> stub.resolveVolume(request));
    }

    private String id() {
        return settings.common().id();
    }
}
