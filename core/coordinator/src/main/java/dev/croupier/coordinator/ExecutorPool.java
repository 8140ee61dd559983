package dev.croupier.coordinator;

import static java.util.Objects.requireNonNull;

import dev.croupier.coordinator.ExecutorPod.Held;
import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.coordinator.PodState.Ended;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A job's executors and their attempts: it hears from them, and notices when either is lost. */
final class ExecutorPool {
    /** A heartbeat can be older than a launch that it crosses on the wire, so one omission proves nothing. */
    static final Duration UNLISTED_LIMIT = Duration.ofSeconds(15);

    /** In a row, with no task to blame and none succeeding. */
    static final int CRASH_LIMIT = 8;

    /** How long a dismissed pod counts towards the maximum. One on a lost node may never be seen to stop. */
    private static final Duration LEAVING_LIMIT = Duration.ofSeconds(30);

    private static final PullTaskReply EXIT =
            PullTaskReply.newBuilder().setExit(true).build();

    private final JobContext job;
    private final Volumes volumes;
    private final MemoryLadder ladder;
    private final Advice advice;
    private final Restarts restarts;
    private final Map<String, ExecutorPod> executors = new LinkedHashMap<>();
    /** Those that have called since the last batch of messages, and so may be ready for a task. */
    private final Set<ExecutorPod> callers = new LinkedHashSet<>();

    private final Map<String, Instant> leaving = new HashMap<>();

    ExecutorPool(JobContext job, Volumes volumes, MemoryLadder ladder, Advice advice) {
        this.job = job;
        this.volumes = volumes;
        this.ladder = ladder;
        this.advice = advice;
        restarts = new Restarts("an idle executor", CRASH_LIMIT, FailureReason.TASK_FAILED, advice::executorMemory);
    }

    /** An executor whose volume is unknown is left out. */
    void add(Wanted.Executor wanted, Pod pod) {
        Optional<Volume> volume = wanted.volumeId().flatMap(volumes::find);
        if (volume.isPresent() == wanted.volumeId().isPresent()) {
            executors.put(wanted.id(), new ExecutorPod(wanted, pod, volume, job.now()));
            volume.ifPresent(its -> its.executors++);
        }
    }

    void pull(String executorId, Reply<PullTaskReply> reply) {
        hear(executorId).ifPresentOrElse(executor -> executor.slots.add(reply, job.now()), () -> reply.send(EXIT));
    }

    /** @param recovering whether attempts that are unknown here may yet be resumed */
    ExecutorHeartbeatReply heartbeat(ExecutorHeartbeat heartbeat, boolean recovering) {
        ExecutorHeartbeatReply.Builder reply = ExecutorHeartbeatReply.newBuilder();
        ExecutorPod executor = hear(heartbeat.getExecutorId()).orElse(null);
        if (executor == null) {
            return reply.setExit(true).build();
        }
        executor.hasSentHeartbeat = true;
        if (heartbeat.getDraining()) {
            executor.pod.drain();
        }
        if (recovering) {
            heartbeat.getTasksList().forEach(task -> executor.claims.put(task.getAttemptId(), task));
            return reply.build();
        }
        Instant now = job.now();
        for (String id : heartbeat.getAttemptIdsList()) {
            if (executor.attempts.computeIfPresent(id, (key, held) -> new Held(held.attempt(), held.alone(), now))
                    == null) {
                reply.addCancelAttemptIds(id);
            }
        }
        for (Held held : List.copyOf(executor.attempts.values())) {
            if (now.isAfter(held.confirmed().plus(UNLISTED_LIMIT))) {
                end(held, new Ending.Disrupted("the executor " + executor.pod.id + " did not run it"));
            }
        }
        return reply.build();
    }

    /** @param recovering whether it is about an attempt of an earlier coordinator */
    void report(TaskReport report, boolean recovering) {
        Optional<ExecutorPod> executor = hear(report.getExecutorId());
        if (recovering) {
            // Even if its executor is no longer wanted: this may repeat a report that the earlier one accepted.
            executor.ifPresent(known -> known.claims.remove(report.getAttemptId()));
            if (report.hasMapStatus()) {
                volumes.find(report.getMapStatus().getLocation().getVolumeId())
                        .ifPresent(volume -> volumes.found(volume, List.of(report.getMapStatus())));
            } else if (report.hasResultDelivered()) {
                job.tell(new Event.LeftoversFound(List.of(Messages.leftover(report.getTask()))));
            }
            return;
        }
        Ending ending = executor.flatMap(known -> Optional.ofNullable(known.attempts.get(report.getAttemptId()))
                        .flatMap(held -> remedy(known, held, report)))
                .orElseGet(() -> Messages.ending(report, advice));
        job.tell(new Event.AttemptEnded(report.getAttemptId(), ending, Messages.metrics(report)));
    }

    /** Offers the scheduler what executors still run for an earlier one. The rest is cancelled at the next heartbeat. */
    void resumeAttempts() {
        for (ExecutorPod executor : all()) {
            executor.claims.values().forEach(task -> job.tell(Messages.found(task, executor.wanted)));
            executor.claims.clear();
        }
    }

    void launched(Attempt attempt, Task task) {
        ExecutorPod executor = requireNonNull(executors.get(attempt.executorId()));
        executor.attempts.put(attempt.id(), new Held(attempt, task.getAlone(), job.now()));
        executor.slots.answerOldest(PullTaskReply.newBuilder().setTask(task).build());
    }

    void resumed(Attempt attempt) {
        ExecutorPod executor = requireNonNull(executors.get(attempt.executorId()));
        boolean alone = requireNonNull(executor.claims.get(attempt.id())).getAlone();
        executor.attempts.put(attempt.id(), new Held(attempt, alone, job.now()));
    }

    /** If the attempt still runs, its executor's next heartbeat is told to cancel it. */
    void closed(Decision.AttemptClosed closed) {
        ExecutorPod executor = executors.get(closed.attempt().executorId());
        if (executor != null) {
            executor.attempts.remove(closed.attempt().id());
            executor.lastUsed = job.now();
        }
        if (closed instanceof Decision.AttemptAccepted) {
            restarts.reset();
        }
    }

    void observe(Map<String, PodState> seen) {
        leaving.keySet().removeIf(id -> !seen.containsKey(id) || seen.get(id) instanceof Ended);
    }

    /** Drops the executors that have ended, have drained or have lost their volume, and ends their attempts. */
    void supervise() {
        Instant now = job.now();
        leaving.values().removeIf(now::isAfter);
        boolean disruptionCharged = false;
        for (ExecutorPod executor : all()) {
            executor.slots.expire(PullTaskReply.getDefaultInstance(), now);
            Ended ended = executor.pod
                    .ending(now)
                    .or(() -> executor.pod.stopping().filter(stop -> executor.idle()))
                    .orElse(null);
            if (ended != null) {
                // Pods that are disrupted together, as when a node goes, are one piece of bad luck.
                boolean disrupted = ended.cause() == PodState.Cause.DISRUPTED;
                if (executor.idle() && !(disrupted && disruptionCharged)) {
                    restarts.charge(ended).ifPresent(job::doom);
                    disruptionCharged |= disrupted;
                }
                job.journal().podLost();
                remove(executor, held -> blame(executor, held, ended));
            } else if (executor.volume
                    .filter(volume -> volumes.find(volume.id).isEmpty())
                    .isPresent()) {
                remove(executor, held -> new Ending.Disrupted("its shuffle volume was lost"));
            } else if (executor.pod.hasStarted()) {
                executor.volume.ifPresent(volume -> volume.placed = true);
            }
        }
    }

    /** Lets an executor go through no fault of its own, or of its attempts. */
    void dismiss(ExecutorPod executor) {
        remove(executor, held -> new Ending.Excused("the executor " + executor.pod.id + " had to make room"));
        if (executor.pod.hasStarted()) {
            leaving.put(executor.pod.id, job.now().plus(LEAVING_LIMIT));
        }
    }

    void releaseAll() {
        executors.values().forEach(executor -> executor.slots.answerAll(EXIT));
        executors.clear();
    }

    /** In the order of their launches. */
    List<ExecutorPod> all() {
        return List.copyOf(executors.values());
    }

    int count() {
        return executors.size();
    }

    List<ExecutorPod> takeCallers() {
        List<ExecutorPod> taken = List.copyOf(callers);
        callers.clear();
        return taken;
    }

    /** The dismissed executors that still take up room. */
    int leaving() {
        return leaving.size();
    }

    Stream<Pod> pods() {
        return executors.values().stream().map(executor -> executor.pod);
    }

    Stream<Pod> unreported() {
        return executors.values().stream()
                .filter(executor -> executor.pod.mayHoldWork() && !executor.hasSentHeartbeat)
                .map(executor -> executor.pod);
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

    private Optional<ExecutorPod> hear(String executorId) {
        Optional<ExecutorPod> executor = Optional.ofNullable(executors.get(executorId));
        executor.ifPresent(known -> {
            if (!known.pod.hasCalled()) {
                job.journal().firstCall(executorId);
            }
            known.pod.heard(job.now());
            callers.add(known);
        });
        return executor;
    }

    /** Acts on a failure whose cause the coordinator can remove, or is already waiting out. */
    private Optional<Ending> remedy(ExecutorPod executor, Held held, TaskReport report) {
        if (report.hasOutOfMemory()) {
            return Optional.of(ranOut(executor, held, report.getOutOfMemory()));
        }
        if (report.hasVolumeFull() && held.attempt().output().isPresent()) {
            volumes.overflowed(executor.volume.orElseThrow(), held.attempt().id());
            return Optional.of(new Ending.Excused(report.getVolumeFull()));
        }
        boolean unreachable =
                report.hasFetchFailure() && report.getFetchFailure().getKind() == FetchFailure.Kind.UNREACHABLE;
        return unreachable && !volumes.allOutputsAreServed()
                ? Optional.of(new Ending.Excused(report.getFetchFailure().getMessage()))
                : Optional.empty();
    }

    private Ending blame(ExecutorPod executor, Held held, Ended ended) {
        String message = "the executor " + executor.pod.id + " ended: " + ended.message();
        return switch (ended.cause()) {
            case EXITED -> new Ending.Fault(FailureReason.TASK_FAILED, message);
            case OUT_OF_MEMORY -> ranOut(executor, held, message);
            case DISRUPTED -> new Ending.Disrupted(message);
        };
    }

    private Ending ranOut(ExecutorPod executor, Held held, String message) {
        return ladder.ranOut(
                held.attempt().stageId(), new MemoryLadder.Rung(executor.wanted.memoryBytes(), held.alone()), message);
    }

    private void remove(ExecutorPod executor, Function<Held, Ending> ending) {
        executors.remove(executor.pod.id);
        callers.remove(executor);
        executor.volume.ifPresent(volume -> volume.executors--);
        executor.slots.answerAll(EXIT);
        executor.attempts.values().forEach(held -> end(held, ending.apply(held)));
    }

    private void end(Held held, Ending ending) {
        job.tell(new Event.AttemptEnded(held.attempt().id(), ending, TaskMetrics.NONE));
    }
}
