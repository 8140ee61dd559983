package dev.croupier.coordinator;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.status.StatusTracker;
import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverHeartbeatReply;
import dev.croupier.proto.EnterCommitReply;
import dev.croupier.proto.EnterCommitRequest;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorHeartbeatReply;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.LeaveCommitRequest;
import dev.croupier.proto.PullTaskReply;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.TaskReport;
import dev.croupier.protocol.Failures;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.DAGScheduler;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job's life: it joins the scheduler to the job's pods, actions and status. Only the job's mailbox touches it. The
 * same calls, times and random numbers always give the same answers.
 */
final class JobState implements JobContext {
    private static final Duration STRAGGLER_CHECKS = Duration.ofSeconds(1);

    private final JobDefinition definition;
    private final InstantSource clock;
    private final InstantSource wakingClock;
    private final Journal journal;
    private final DAGScheduler scheduler;
    private final StatusTracker status;
    private final OpenActions actions;
    private final Drivers drivers;
    private final Volumes volumes;
    private final MemoryLadder ladder;
    private final ExecutorPool executors;
    private final Dispatcher dispatcher;
    private final HeadStart headStart;
    private final Recovery recovery;
    private final RunningCondition running;
    private final Publication publication;
    private final Reviews reviews = new Reviews();
    private int maxExecutors;
    private Instant nextStragglerCheck = Instant.MIN;
    private @Nullable Hold hold;
    private boolean podsGone;
    private @Nullable Failure doom;

    /** These two take effect once {@link Publication} lets them. */
    private Optional<Hold> nextHold = Optional.empty();

    private @Nullable Failure stop;
    /** What any action is answered once the job has ended, and null until then. */
    private @Nullable ActionAnswer lastAnswer;

    JobState(JobDefinition definition, InstantSource clock, RandomGenerator random) {
        ShuffleJobSpec spec = definition.spec();
        Inheritance inheritance = definition.inheritance();
        this.definition = definition;
        this.clock = clock;
        wakingClock = new WakingClock(clock);
        journal = new Journal(definition.name());
        maxExecutors = spec.maxExecutors();
        scheduler = new DAGScheduler(spec.taskAttempts(), random, inheritance.stageIds(), inheritance.nextStageId());
        status = new StatusTracker(definition.startTime(), definition.taskSlots());
        inheritance.status().ifPresent(status::inherit);
        Advice advice = new Advice(spec);
        Ids ids = new Ids(random);
        actions = new OpenActions(this, scheduler.mapOutputs());
        drivers = new Drivers(this, ids, actions, advice, inheritance.driverId());
        volumes = new Volumes(this, ids, spec);
        inheritance.volumes().forEach(volumes::inherit);
        ladder = new MemoryLadder(this, spec);
        executors = new ExecutorPool(this, volumes, ladder, advice);
        inheritance.executors().forEach(executor -> executors.add(executor, Pod.inherited(executor.id())));
        dispatcher = new Dispatcher(this, ids, executors, volumes, ladder, advice);
        headStart = new HeadStart(this, ids, executors, volumes, spec);
        recovery = new Recovery(this, drivers, volumes, executors, inheritance);
        running = new RunningCondition(this, drivers, volumes, executors, recovery, status);
        publication = new Publication(this, inheritance, Workload.of(spec).goesOnAfterACommit());
        hold(definition.hold());
        advance();
    }

    @Override
    public Instant now() {
        return wakingClock.instant();
    }

    @Override
    public void tell(Event event) {
        if (ended()) {
            return;
        }
        Instant time = clock.instant();
        for (Decision decision : scheduler.handle(event, now())) {
            status.record(decision, time);
            journal.record(decision);
            reviews.note(decision);
            carryOut(decision);
        }
    }

    @Override
    public List<RunnableStage> runnableStages() {
        return scheduler.runnableStages();
    }

    @Override
    public int maxExecutors() {
        return maxExecutors;
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public void doom(Failure failure) {
        doom = requireNonNullElse(doom, failure);
    }

    boolean ended() {
        return lastAnswer != null;
    }

    Wanted wanted() {
        return new Wanted(drivers.pod().id, volumes.wanted(), executors.wanted(), hold != null);
    }

    OptionalLong commitRequest() {
        return publication.request();
    }

    ShuffleJobStatus status() {
        return status.status(clock.instant());
    }

    Snapshot snapshot() {
        Snapshot.Totals totals = journal.totals(executors.runningAttempts().count());
        return new Snapshot(
                status(),
                wanted(),
                running.obstacle().filter(blocked -> !ended()),
                running.starvedSince().filter(since -> !ended()),
                totals,
                journal.notices(),
                commitRequest());
    }

    void getJob(GetJobRequest request, Reply<Chunk> reply) {
        if (admitDriver(request.getDriverId(), reply)) {
            Reply.sendChunks(reply, Messages.description(definition).toByteString());
        }
    }

    void submit(SubmitActionRequest request, Reply<Chunk> reply) {
        if (drivers.pod().id.equals(request.getDriverId())) {
            // What has waited for the program's last commit comes before its next action.
            publication.goesOn(request.getDriverId());
            heedInterruptions();
        }
        if (!admitDriver(request.getDriverId(), reply)) {
            return;
        }
        if (lastAnswer == null) {
            recovery.submitted(request.getAction().getId());
            actions.submit(request, reply);
        } else {
            Reply.sendChunks(reply, lastAnswer.toByteString());
        }
    }

    DriverHeartbeatReply heartbeat(DriverHeartbeat heartbeat) {
        boolean current = drivers.hear(heartbeat.getDriverId());
        if (current) {
            recovery.driverHasOpen(heartbeat.getOpenActionIdsList());
            publication.left(heartbeat.getDriverId(), heartbeat.getCommitsLeft());
        }
        return DriverHeartbeatReply.newBuilder().setExit(!current || ended()).build();
    }

    void enterCommit(EnterCommitRequest request, Reply<EnterCommitReply> reply) {
        heedInterruptions();
        if (admitDriver(request.getDriverId(), reply)) {
            publication.enter(request, reply);
            if (lastAnswer != null) {
                publication.refuse(lastAnswer.getFailure());
            }
        }
    }

    void allowCommit(long request) {
        publication.allow(request);
    }

    void leaveCommit(LeaveCommitRequest request, Reply<Acknowledged> reply) {
        if (admitDriver(request.getDriverId(), reply)) {
            publication.leave(request);
            reply.send(Acknowledged.getDefaultInstance());
        }
    }

    void finish(FinishJobRequest request, Reply<Acknowledged> reply) {
        if (!admitDriver(request.getDriverId(), reply)) {
            return;
        }
        status.skipped(request.getSkippedList());
        List<OutputStatus> outputs =
                request.getOutputsList().stream().map(Messages::output).toList();
        if (request.hasFailure()) {
            Failure failure = request.getFailure();
            fail(Failures.reason(failure), failure.getMessage(), outputs);
        } else if (!ended() && !request.getStartOver().isEmpty()) {
            drivers.startOver(request.getStartOver());
            volumes.evictLast();
            reviews.demand();
        } else if (!ended()) {
            status.complete(outputs, clock.instant());
            hangUp();
        }
        reply.send(Acknowledged.getDefaultInstance());
    }

    void pull(PullTaskRequest request, Reply<PullTaskReply> reply) {
        executors.pull(request.getExecutorId(), reply);
    }

    void getCode(GetCodeRequest request, Reply<Chunk> reply) {
        sendOrRefuse(actions.code(request.getCodeId()), reply, "no open action has this code");
    }

    void getMapOutputs(ShuffleVersion request, Reply<Chunk> reply) {
        sendOrRefuse(actions.locations(Messages.version(request)), reply, "the shuffle has changed");
    }

    void report(TaskReport report) {
        status.skipped(report.getMetrics().getSkippedList());
        actions.stopped(report.getAttemptId());
        executors.report(report, recovery.isUnderWay());
    }

    ExecutorHeartbeatReply heartbeat(ExecutorHeartbeat heartbeat) {
        return executors.heartbeat(heartbeat, recovery.isUnderWay());
    }

    ServerHeartbeatReply heartbeat(ServerHeartbeat heartbeat) {
        return volumes.heartbeat(heartbeat);
    }

    void inventory(Inventory page) {
        volumes.inventory(page);
    }

    void resolve(ResolveVolumeRequest request, Reply<ResolveVolumeReply> reply) {
        volumes.resolve(request.getVolumeId(), reply);
    }

    void observe(Map<String, PodState> seen) {
        Instant now = now();
        reviews.demand();
        executors.observe(seen);
        podsGone = seen.values().stream()
                .allMatch(pod -> pod instanceof PodState.Ended || pod instanceof PodState.Blocked);
        Stream.of(Stream.of(drivers.pod()), volumes.pods(), executors.pods())
                .flatMap(pods -> pods)
                .forEach(pod -> pod.observe(seen.get(pod.id), now));
    }

    void driverPlaced() {
        if (!ended() && hold == null && !recovery.isUnderWay() && !drivers.pod().hasCalled()) {
            headStart.begin();
            reviews.demand();
        }
    }

    void setMaxExecutors(int max) {
        maxExecutors = max;
        reviews.demand();
    }

    void volumeLost(String volumeId) {
        volumes.lose(volumeId, "was deleted");
        reviews.demand();
    }

    void hold(Optional<Hold> next) {
        nextHold = next;
        heedInterruptions();
    }

    void stop(FailureReason reason, String message) {
        stop = requireNonNullElse(stop, Failures.of(reason, message));
        heedInterruptions();
    }

    private void heedInterruptions() {
        if (ended() || publication.protectsTheJob()) {
            return;
        }
        if (stop != null) {
            fail(Failures.reason(stop), stop.getMessage());
        } else if (!nextHold.equals(Optional.ofNullable(hold))) {
            changeHold(nextHold);
        }
    }

    private void changeHold(Optional<Hold> next) {
        if (hold == null && next.isPresent()) {
            drivers.replace();
            executors.all().forEach(executors::dismiss);
            volumes.dismissServers();
            podsGone = false;
        }
        hold = next.orElse(null);
        reviews.demand();
        if (hold == null) {
            status.suspended(false, clock.instant());
        }
    }

    /** Draws the consequences of a batch of messages and of the time that has passed. If false, it wants the same pods. */
    boolean advance() {
        heedInterruptions();
        if (ended()) {
            return true;
        }
        status.publishing(publication.protectsTheJob(), clock.instant());
        List<ExecutorPod> callers = executors.takeCallers();
        if (reviews.begin(executors.count(), now())
                || hold != null
                || recovery.isUnderWay()
                || executors.count() > maxExecutors) {
            review();
            return true;
        }
        actions.supervise();
        callers.forEach(dispatcher::fill);
        return false;
    }

    private void review() {
        if (hold != null) {
            volumes.rest(!(hold instanceof Hold.Queued queued) || queued.keepsVolumes());
            recovery.postpone();
            running.held(hold, podsGone, clock.instant());
            return;
        }
        drivers.supervise();
        volumes.supervise();
        executors.supervise();
        actions.supervise();
        if (doom != null && !publication.isOpenIn(drivers.pod())) {
            fail(Failures.reason(doom), doom.getMessage());
            return;
        }
        if (recovery.conclude()) {
            status.recovered(clock.instant());
        }
        if (now().isAfter(nextStragglerCheck)) {
            nextStragglerCheck = now().plus(STRAGGLER_CHECKS);
            tell(new Event.TimePassed());
        }
        if (!recovery.isUnderWay()) {
            headStart.supervise(drivers.pod());
            dispatcher.dispatch();
        }
        running.update(clock.instant());
    }

    void fail(FailureReason reason, String message) {
        fail(
                reason,
                publication.isOpen()
                        ? message + ". It had begun to publish: run it again, which completes that"
                        : message,
                publication.published());
    }

    /** Lets go of every call and of every pod but the driver. */
    void hangUp() {
        if (!ended()) {
            end(Messages.failed(FailureReason.PROGRAM_FAILED, "the job has ended"));
        }
    }

    private boolean admitDriver(String driverId, Reply<?> reply) {
        boolean current = drivers.hear(driverId);
        if (!current) {
            reply.refuse(Status.FAILED_PRECONDITION, "this driver has been replaced");
        }
        return current;
    }

    private void sendOrRefuse(Optional<ByteString> bytes, Reply<Chunk> reply, String missing) {
        if (bytes.isPresent()) {
            Reply.sendChunks(reply, bytes.get());
        } else if (recovery.isUnderWay() && hold == null && !ended()) {
            reply.refuse(Status.UNAVAILABLE, "the job's pods have not all reported yet");
        } else {
            reply.refuse(Status.NOT_FOUND, missing);
        }
    }

    private void fail(FailureReason reason, String message, List<OutputStatus> outputs) {
        if (!ended()) {
            status.fail(reason, message, outputs, clock.instant());
            end(Messages.failed(reason, message));
        }
    }

    private void end(ActionAnswer answer) {
        lastAnswer = answer;
        actions.answerAll(answer);
        publication.refuse(answer.getFailure());
        executors.releaseAll();
        volumes.releaseAll();
    }

    private void carryOut(Decision decision) {
        if (decision instanceof Decision.AttemptLaunched launched) {
            Attempt attempt = launched.attempt();
            volumes.started(attempt);
            executors.launched(
                    attempt,
                    actions.started(attempt)
                            .setAlone(ladder.runsAlone(attempt.stageId()))
                            .build());
        } else if (decision instanceof Decision.AttemptResumed resumed) {
            volumes.started(resumed.attempt());
            actions.started(resumed.attempt());
            executors.resumed(resumed.attempt());
        } else if (decision instanceof Decision.AttemptClosed closed) {
            volumes.closed(closed);
            executors.closed(closed);
            if (closed instanceof Decision.AttemptAccepted) {
                drivers.progressed();
            } else if (closed instanceof Decision.AttemptFailed) {
                actions.stopped(closed.attempt().id());
            }
        } else if (decision instanceof Decision.DeleteOutput delete) {
            volumes.discard(delete.output());
        } else if (decision instanceof Decision.ActionEnded ended) {
            actions.ended(ended);
        }
    }
}
