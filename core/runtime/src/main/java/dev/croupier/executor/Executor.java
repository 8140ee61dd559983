package dev.croupier.executor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.croupier.failure.Disruption;
import dev.croupier.process.Scratch;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.JobProcess;
import dev.croupier.protocol.Peers;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.shuffle.VolumeShuffleManager;
import dev.croupier.storage.Storages;
import io.grpc.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks, one on each of its cores, until the coordinator has no more for it. */
public final class Executor implements JobProcess {
    private static final Logger LOG = LoggerFactory.getLogger(Executor.class);
    private static final long CANCEL_AGAIN_MILLIS = 50;

    /** Code that ignores being cancelled for so long is stopped the only way it can be: its executor ends. */
    private static final Duration STUCK = Duration.ofSeconds(15);

    private record Running(Task task, TaskAttempt attempt) {
        boolean isStuck() {
            return attempt.hasIgnoredCancelFor(STUCK);
        }
    }

    private final ProcessSettings.Executor settings;
    private final long slotMemory;
    private final CoordinatorLink coordinator;
    private final Peers peers;
    private final Storages storages;
    private final TaskRunner runner;
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    /** Holds the calls that stopping cuts short. Reports are outside it, so that they still arrive. */
    private final Context.CancellableContext calls = Context.ROOT.withCancellation();

    /** Those of them that draining cuts short too. */
    private final Context.CancellableContext polls = calls.withCancellation();

    private final AtomicInteger slotsAtWork = new AtomicInteger();
    private volatile boolean draining;
    private volatile @Nullable Throwable crash;

    public Executor(ProcessSettings.Executor settings) {
        this.settings = settings;
        slotMemory = settings.budget().engine() / settings.cores();
        coordinator = new CoordinatorLink(settings.common());
        peers = new Peers(settings.common().job());
        storages = new Storages(settings.volumes());
        runner = new TaskRunner(
                new StageCache(coordinator, new TaskCodes(storages, settings.scratch())),
                new VolumeShuffleManager(settings.shuffle(), coordinator::resolve, peers),
                peers);
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (coordinator;
                peers;
                storages;
                Scratch scratch = Scratch.create(settings.scratch().resolve(id()));
                Slots slots = new Slots(scratch.folder(), storages, settings.cores(), slotMemory)) {
            List<Thread> threads = new ArrayList<>();
            slotsAtWork.set(settings.cores());
            try {
                for (int i = 0; i < settings.cores(); i++) {
                    int slot = i;
                    threads.add(new Thread(() -> work(slots, slot), id() + "-slot-" + i));
                    threads.get(i).setDaemon(true);
                    threads.get(i).start();
                }
                coordinator.beat(calls.wrap(this::heartbeat));
            } finally {
                stop();
                cancelUntilEnded(threads);
            }
            if (draining) {
                sayDrained();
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
        calls.close();
    }

    @Override
    public void drain(Duration grace) {
        if (!coordinator.isStopping()) {
            LOG.info("Taking no more tasks. Those that run have {} s to finish", grace.toSeconds());
            takeNoMore();
            CompletableFuture.delayedExecutor(grace.toMillis(), MILLISECONDS, Runnable::run)
                    .execute(this::stop);
        }
    }

    private void takeNoMore() {
        draining = true;
        polls.close();
        coordinator.beatNow();
    }

    private void work(Slots slots, int slot) {
        PullTaskRequest request =
                PullTaskRequest.newBuilder().setExecutorId(id()).build();
        try {
            while (!polls.isCancelled()) {
                PullTaskReply reply = polls.call(
                        () -> coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.pullTask(request)));
                if (reply.getExit()) {
                    stop();
                } else if (reply.hasTask()) {
                    attempt(reply.getTask(), slots, slot);
                }
            }
        } catch (Throwable thrown) {
            if (!(thrown instanceof Disruption && (draining || coordinator.isStopping()))) {
                crash = thrown;
                stop();
            }
        } finally {
            if (slotsAtWork.decrementAndGet() == 0) {
                stop();
            }
        }
    }

    private void attempt(Task task, Slots slots, int index) {
        TaskAttempt attempt = new TaskAttempt(task.getAttemptId(), task.getPartition());
        running.put(attempt.id(), new Running(task, attempt));
        String threadName = Thread.currentThread().getName();
        // Each line of the log shows its thread's name.
        Thread.currentThread().setName("stage " + task.getStageId() + " task " + task.getPartition());
        try {
            TaskReport report = slots.use(index, task.getAlone(), slot -> runner.run(task, attempt, slot))
                    .setExecutorId(id())
                    .build();
            coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.reportTask(report));
        } finally {
            running.remove(attempt.id());
            Thread.currentThread().setName(threadName);
        }
    }

    private void heartbeat() {
        ExecutorHeartbeatReply reply =
                coordinator.heartbeat(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(state()));
        for (Running each : running.values()) {
            if (each.attempt().isCancelled()
                    || reply.getCancelAttemptIdsList().contains(each.attempt().id())) {
                each.attempt().cancel();
            }
        }
        if (!draining && running.values().stream().anyMatch(Running::isStuck)) {
            LOG.warn("A cancelled attempt does not end, so this executor takes no more tasks");
            takeNoMore();
        }
        if (reply.getExit() || onlyStuckAttemptsAreLeft()) {
            stop();
        }
    }

    private ExecutorHeartbeat state() {
        ExecutorHeartbeat.Builder state =
                ExecutorHeartbeat.newBuilder().setExecutorId(id()).setDraining(draining);
        running.forEach((attemptId, each) -> state.addAttemptIds(attemptId).addTasks(each.task()));
        return state.build();
    }

    /** An executor with no task may end before its next heartbeat, and that must not look like a crash. */
    private void sayDrained() {
        try {
            coordinator.heartbeat(ExecutorServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(state()));
        } catch (Disruption e) {
            LOG.debug("Cannot say that this executor has drained", e);
        }
    }

    /** An attempt that waits to be alone is stuck behind them. */
    private boolean onlyStuckAttemptsAreLeft() {
        List<Running> all = List.copyOf(running.values());
        return all.stream().anyMatch(Running::isStuck)
                && all.stream().allMatch(each -> each.isStuck() || each.task().getAlone());
    }

    private void cancelUntilEnded(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            while (thread.isAlive() && !onlyStuckAttemptsAreLeft()) {
                running.values().forEach(each -> each.attempt().cancel());
                thread.join(CANCEL_AGAIN_MILLIS);
            }
        }
    }

    private String id() {
        return settings.common().id();
    }
}
