package dev.croupier.coordinator;

import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FailureReason;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.TaskReport;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.DAGScheduler;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import dev.croupier.status.StatusTracker;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One job's life: it joins the scheduler to the job's pods, actions and status. Only the job's mailbox touches it. */
final class JobState implements JobContext {
    static final int DRIVER_CRASH_LIMIT = 3;

    private static final Logger LOG = LoggerFactory.getLogger(JobState.class);

    final Volumes volumes;
    final ExecutorPool executors;
    final OpenActions actions;

    private final String name;
    private final InstantSource clock;
    private final InstantSource wakingClock;
    private final Advice advice;
    private final Ids ids;
    private final DAGScheduler scheduler;
    private final StatusTracker status;
    private final Restarts driverRestarts;
    private final RunningCondition running;
    Optional<Hold> hold = Optional.empty();
    private Pod driver;
    private String driverNews = "the driver is starting";
    private @Nullable Failure doom;

    /** What any action is answered once the job has ended, and null until then. */
    private @Nullable ActionAnswer lastAnswer;

    JobState(JobDefinition definition, InstantSource clock) {
        ShuffleJobSpec spec = definition.spec();
        SecureRandom random = new SecureRandom();
        this.clock = clock;
        wakingClock = new WakingClock(clock);
        name = definition.name();
        advice = new Advice(spec);
        ids = new Ids(random);
        scheduler = new DAGScheduler(spec.taskAttempts(), random);
        status = new StatusTracker(definition.startTime());
        driver = new Pod(ids.next("driver"));
        driverRestarts =
                new Restarts("the driver", DRIVER_CRASH_LIMIT, FailureReason.PROGRAM_FAILED, advice::driverMemory);
        volumes = new Volumes(this, ids, spec.shuffleVolumes());
        executors = new ExecutorPool(this, ids, volumes, spec);
        actions = new OpenActions(this, scheduler.mapOutputs());
        running = new RunningCondition(this, volumes, executors, status);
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
        Instant now = clock.instant();
        for (Decision decision : scheduler.handle(event, now)) {
            status.record(decision, now);
            carryOut(decision);
        }
    }

    @Override
    public List<RunnableStage> runnableStages() {
        return scheduler.runnableStages();
    }

    @Override
    public void doom(Failure failure) {
        if (doom == null) {
            doom = failure;
        }
    }

    boolean ended() {
        return lastAnswer != null;
    }

    Wanted wanted() {
        return new Wanted(driver.id, volumes.wanted(), executors.wanted(), hold.isPresent());
    }

    Snapshot snapshot() {
        return new Snapshot(
                status(), wanted(), Optional.empty(), new Snapshot.Totals(0, 0, 0, 0, 0, 0, 0, 0), List.of());
    }

    ShuffleJobStatus status() {
        return status.status(clock.instant());
    }

    /** Notes a sign of life, and says whether it comes from the driver that counts. */
    boolean hearDriver(String driverId) {
        boolean current = driver.id.equals(driverId);
        if (current) {
            driver.heard(now());
        }
        return current;
    }

    void submit(SubmitActionRequest request, Reply<Chunk> reply) {
        if (lastAnswer == null) {
            actions.submit(request, reply);
        } else {
            Reply.sendChunks(reply, lastAnswer.toByteString());
        }
    }

    void report(TaskReport report) {
        executors.hear(report.getExecutorId());
        actions.stopped(report.getAttemptId());
        tell(Messages.ended(report, advice));
    }

    void observe(Map<String, PodState> seen) {
        Instant now = now();
        Stream.of(Stream.of(driver), volumes.pods(), executors.pods())
                .flatMap(pods -> pods)
                .forEach(pod -> pod.observe(seen.get(pod.id), now));
        executors.observe(seen);
    }

    /** Draws the consequences of a batch of messages, and of the time that has passed. */
    void advance() {
        if (ended()) {
            return;
        }
        superviseDriver();
        volumes.supervise(executors);
        executors.supervise();
        actions.supervise();
        if (doom != null) {
            fail(doom.getReason(), doom.getMessage());
            return;
        }
        executors.schedule();
        running.update(driver, driverNews, clock.instant());
    }

    void finish(FinishJobRequest request) {
        List<OutputStatus> outputs =
                request.getOutputsList().stream().map(Messages::output).toList();
        if (request.hasFailure()) {
            Failure failure = request.getFailure();
            fail(Messages.reason(failure, FailureReason.PROGRAM_FAILED), failure.getMessage(), outputs);
        } else if (!ended()) {
            status.complete(outputs, clock.instant());
            hangUp();
        }
    }

    void fail(FailureReason reason, String message) {
        fail(reason, message, List.of());
    }

    /** Lets go of every call and of every pod but the driver. */
    void hangUp() {
        if (!ended()) {
            end(Messages.failed(FailureReason.PROGRAM_FAILED, "the job has ended"));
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
        executors.releaseAll();
        volumes.releaseAll();
    }

    private void carryOut(Decision decision) {
        if (decision instanceof Decision.AttemptLaunched launched) {
            executors.launched(launched.attempt(), actions.launched(launched.attempt()));
        } else if (decision instanceof Decision.AttemptClosed closed) {
            executors.closed(closed);
            if (closed instanceof Decision.AttemptAccepted) {
                closed.attempt().output().ifPresent(volumes::accepted);
            }
            if (closed instanceof Decision.AttemptFailed failed) {
                actions.stopped(failed.attempt().id());
                log(failed.attempt(), failed.ending());
            }
        } else if (decision instanceof Decision.DeleteOutput delete) {
            volumes.discard(delete.output());
        } else if (decision instanceof Decision.ActionEnded ended) {
            actions.ended(ended);
        }
    }

    /** A retry that succeeds leaves only a count in the status, so this is the one record of its cause. */
    private void log(Attempt attempt, Ending ending) {
        if (!(ending instanceof Ending.Fatal)) {
            LOG.info("Job {}, stage {}, task {}: {}", name, attempt.stageId(), attempt.partition(), ending);
        }
    }

    /** A new driver runs the program from its start, and finds the finished shuffles by their fingerprints. */
    private void superviseDriver() {
        driver.ending(now())
                .ifPresent(ended -> driverRestarts.charge(ended).ifPresentOrElse(this::doom, () -> {
                    LOG.info("Job {}: starting another driver, because {} ended: {}", name, driver.id, ended.message());
                    actions.cancelAll();
                    driver = new Pod(ids.next("driver"));
                    driverNews = "the driver is starting again, because the last one ended: " + ended.message();
                }));
    }
}
