package dev.croupier.coordinator;

import static java.util.Objects.requireNonNull;

import dev.croupier.coordinator.ExecutorPod.Held;
import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.coordinator.PodState.Ended;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.FailureReason;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.Task;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's executors: hands them tasks, notices when they or their attempts are lost, and follows the policy. */
final class ExecutorPool {
    /** A heartbeat can be older than a launch that it crosses on the wire, so one omission proves nothing. */
    static final Duration UNLISTED_LIMIT = Duration.ofSeconds(15);

    /** In a row, with no task to blame and none succeeding. */
    static final int CRASH_LIMIT = 8;

    /** How long a dismissed pod counts towards the maximum. One on a lost node may never be seen to stop. */
    private static final Duration LEAVING_LIMIT = Duration.ofSeconds(30);

    /** How long a stage's only hope may wait beside one volume before another is tried. */
    static final Duration MOVE_AFTER = Duration.ofSeconds(15);

    private static final PullTaskReply EXIT =
            PullTaskReply.newBuilder().setExit(true).build();

    private final JobContext job;
    private final Ids ids;
    private final Volumes volumes;
    private final Advice advice;
    private final ExecutorPolicy policy;
    private final Restarts restarts;
    private final Map<String, ExecutorPod> executors = new LinkedHashMap<>();
    private final Map<String, Instant> leaving = new HashMap<>();
    private int max;

    ExecutorPool(JobContext job, Ids ids, Volumes volumes, ShuffleJobSpec spec) {
        this.job = job;
        this.ids = ids;
        this.volumes = volumes;
        advice = new Advice(spec);
        policy = spec.reuseExecutors()
                ? new ExecutorPolicy.Shared(spec.executorCores())
                : new ExecutorPolicy.PerStage(spec.executorCores());
        max = spec.maxExecutors();
        restarts = new Restarts("an idle executor", CRASH_LIMIT, FailureReason.TASK_FAILED, advice::executorMemory);
    }

    void setMax(int newMax) {
        max = newMax;
    }

    void pull(String executorId, Reply<PullTaskReply> reply) {
        hear(executorId).ifPresentOrElse(executor -> executor.slots.add(reply, job.now()), () -> reply.send(EXIT));
    }

    Optional<ExecutorPod> hear(String executorId) {
        Optional<ExecutorPod> executor = Optional.ofNullable(executors.get(executorId));
        executor.ifPresent(known -> known.pod.heard(job.now()));
        return executor;
    }

    ExecutorHeartbeatReply heartbeat(ExecutorHeartbeat heartbeat) {
        ExecutorHeartbeatReply.Builder reply = ExecutorHeartbeatReply.newBuilder();
        ExecutorPod executor = hear(heartbeat.getExecutorId()).orElse(null);
        if (executor == null) {
            return reply.setExit(true).build();
        }
        Instant now = job.now();
        for (String id : heartbeat.getAttemptIdsList()) {
            if (executor.attempts.computeIfPresent(id, (key, held) -> new Held(held.attempt(), now)) == null) {
                reply.addCancelAttemptIds(id);
            }
        }
        for (Held held : List.copyOf(executor.attempts.values())) {
            if (now.isAfter(held.confirmed().plus(UNLISTED_LIMIT))) {
                end(held.attempt().id(), new Ending.Disrupted("the executor " + executor.pod.id + " did not run it"));
            }
        }
        return reply.build();
    }

    void launched(Attempt attempt, Task task) {
        ExecutorPod executor = requireNonNull(executors.get(attempt.executorId()));
        executor.attempts.put(attempt.id(), new Held(attempt, job.now()));
        executor.slots.answerOldest(PullTaskReply.newBuilder().setTask(task).build());
    }

    /** If the attempt still runs, its executor's next heartbeat is told to cancel it. */
    void closed(Decision.AttemptClosed closed) {
        ExecutorPod executor = executors.get(closed.attempt().executorId());
        if (executor != null) {
            executor.attempts.remove(closed.attempt().id());
        }
        if (closed instanceof Decision.AttemptAccepted) {
            restarts.reset();
        }
    }

    void observe(Map<String, PodState> seen) {
        leaving.keySet().removeIf(id -> !seen.containsKey(id) || seen.get(id) instanceof Ended);
    }

    /** Drops the executors that have ended or whose volume is gone, and ends their attempts. */
    void supervise() {
        Instant now = job.now();
        leaving.values().removeIf(now::isAfter);
        boolean disruptionCharged = false;
        for (ExecutorPod executor : List.copyOf(executors.values())) {
            Ended ended = executor.pod.ending(now).orElse(null);
            if (ended != null) {
                // Pods that are disrupted together, as when a node goes, are one piece of bad luck.
                boolean disrupted = ended.cause() == PodState.Cause.DISRUPTED;
                if (executor.idle() && !(disrupted && disruptionCharged)) {
                    restarts.charge(ended).ifPresent(job::doom);
                    disruptionCharged |= disrupted;
                }
                remove(executor, blame(executor, ended));
            } else if (!executor.wanted.volumeId().map(volumes::contains).orElse(true)) {
                remove(executor, new Ending.Disrupted("its shuffle volume was lost"));
            }
        }
    }

    /** Fills free slots, then dismisses and launches executors for the work that is left. */
    void schedule() {
        List<ExecutorPod> ranked = ranked();
        for (int rank = 0; rank < ranked.size(); rank++) {
            ExecutorPod executor = ranked.get(rank);
            if (rank < max) {
                fill(executor);
            } else if (executor.idle()) {
                dismiss(executor);
            }
        }
        List<RunnableStage> stages = job.runnableStages();
        policy.surplus(ranked(), stages).forEach(this::dismiss);
        ranked().forEach(executor -> moveIfStuck(executor, stages));
        // Room goes to servers first: readers that took it would wait for them for ever.
        if (volumes.serversOfOutputs().allMatch(server -> server.blocked().isEmpty())) {
            policy.launches(ranked(), stages, max - executors.size() - leaving.size())
                    .forEach(this::launch);
        }
        executors.values().forEach(each -> each.slots.expire(PullTaskReply.getDefaultInstance(), job.now()));
    }

    Stream<Pod> pods() {
        return executors.values().stream().map(executor -> executor.pod);
    }

    Stream<Attempt> runningAttempts() {
        return executors.values().stream()
                .flatMap(executor -> executor.attempts.values().stream())
                .map(Held::attempt);
    }

    Optional<Blocked> blocked() {
        return pods().flatMap(pod -> pod.blocked().stream()).findFirst();
    }

    List<Wanted.Executor> wanted() {
        return executors.values().stream().map(executor -> executor.wanted).toList();
    }

    void releaseAll() {
        executors.values().forEach(executor -> executor.slots.answerAll(EXIT));
        executors.clear();
    }

    private List<ExecutorPod> ranked() {
        return executors.values().stream()
                .sorted(Comparator.comparing(ExecutorPod::idle)
                        .thenComparing(executor -> !executor.pod.hasCalled())
                        .thenComparing(executor -> executor.pod.blocked().isPresent()))
                .toList();
    }

    private void fill(ExecutorPod executor) {
        while (executor.slots.anyWaiting()) {
            Optional<RunnableStage> stage = job.runnableStages().stream()
                    .filter(each -> each.pendingTasks() > 0 && policy.mayRun(executor, each))
                    .min(Comparator.comparingInt(RunnableStage::runningTasks));
            if (stage.isEmpty()) {
                return;
            }
            job.tell(new Event.SlotOffered(stage.get().id(), executor.pod.id, executor.wanted.volumeId()));
        }
    }

    private void launch(RunnableStage stage) {
        Optional<String> volume = stage.writesShuffle() || (policy.outlivesItsStage() && !volumes.isEmpty())
                ? Optional.of(volumes.assign(this::countOn))
                : Optional.empty();
        Wanted.Executor wanted = new Wanted.Executor(
                ids.next("exec"), stage.id(), volume, advice.spec().executorMemoryBytes());
        executors.put(wanted.id(), new ExecutorPod(wanted, job.now()));
    }

    /** Gives up an executor that finds no room beside its volume while no other can do its work. */
    private void moveIfStuck(ExecutorPod executor, List<RunnableStage> stages) {
        if (!executor.heldBackByPlace() || !job.now().isAfter(executor.launchTime.plus(MOVE_AFTER))) {
            return;
        }
        boolean needed = stages.stream()
                .filter(stage -> stage.pendingTasks() > 0 && policy.mayRun(executor, stage))
                .anyMatch(stage -> executors.values().stream()
                        .noneMatch(other -> other.pod.hasStarted() && policy.mayRun(other, stage)));
        if (needed && executor.wanted.volumeId().map(volumes::avoid).orElse(false)) {
            dismiss(executor);
        }
    }

    boolean isWritingTo(String volumeId) {
        return runningAttempts()
                .flatMap(attempt -> attempt.output().stream())
                .anyMatch(output -> output.volumeId().equals(volumeId));
    }

    long countOn(String volumeId) {
        return executors.values().stream()
                .filter(executor -> executor.wanted.volumeId().equals(Optional.of(volumeId)))
                .count();
    }

    private void dismiss(ExecutorPod executor) {
        executors.remove(executor.pod.id);
        executor.slots.answerAll(EXIT);
        if (executor.pod.hasStarted()) {
            leaving.put(executor.pod.id, job.now().plus(LEAVING_LIMIT));
        }
    }

    private void remove(ExecutorPod executor, Ending ending) {
        executors.remove(executor.pod.id);
        executor.slots.answerAll(EXIT);
        executor.attempts.keySet().forEach(attemptId -> end(attemptId, ending));
    }

    private Ending blame(ExecutorPod executor, Ended ended) {
        String message = "the executor " + executor.pod.id + " ended: " + ended.message();
        return switch (ended.cause()) {
            case EXITED -> new Ending.Fault(FailureReason.TASK_FAILED, message);
            case OUT_OF_MEMORY -> new Ending.Fault(FailureReason.OUT_OF_MEMORY, advice.executorMemory(message));
            case DISRUPTED -> new Ending.Disrupted(message);
        };
    }

    private void end(String attemptId, Ending ending) {
        job.tell(new Event.AttemptEnded(attemptId, ending, TaskMetrics.NONE));
    }
}
