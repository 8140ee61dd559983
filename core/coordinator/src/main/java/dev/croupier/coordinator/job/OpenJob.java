package dev.croupier.coordinator.job;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.failure.FailureReason;
import dev.croupier.protocol.JobIdentity;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread-safe shell of a {@link JobState}: messages go in through a mailbox, and snapshots come out. */
public final class OpenJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(OpenJob.class);

    /** How often deadlines are checked and progress is published. What a launcher must act on is published at once. */
    private static final long TICK_MILLIS = 200;

    private final JobDefinition definition;
    private final ScheduledExecutorService threads;
    private final Runnable onChange;
    private final Consumer<OpenJob> onClose;
    private final JobState state;
    private final Mailbox mailbox;
    private final AtomicReference<String> build = new AtomicReference<>();
    private volatile Snapshot snapshot;
    private volatile @Nullable ScheduledFuture<?> ticks;
    private boolean publishDue;
    private boolean mayWantOtherPods;

    public OpenJob(
            JobDefinition definition,
            ScheduledExecutorService threads,
            InstantSource clock,
            RandomGenerator random,
            Runnable onChange,
            Consumer<OpenJob> onClose) {
        this.definition = definition;
        this.threads = threads;
        this.onChange = onChange;
        this.onClose = onClose;
        state = new JobState(definition, clock, random);
        snapshot = state.snapshot();
        mailbox = new Mailbox(threads, this::afterBatch);
    }

    public void startTicking() {
        ticks = threads.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    void tick() {
        post(job -> publishDue = true);
    }

    public JobIdentity identity() {
        return definition.identity();
    }

    /** The build of the first pod that called, which every later one must share. */
    public String pinBuild(String callers) {
        build.compareAndSet(null, callers);
        return String.valueOf(build.get());
    }

    public void post(Consumer<JobState> message) {
        mailbox.post(() -> guarded(message));
    }

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public void observe(Map<String, PodState> pods) {
        Map<String, PodState> copy = Map.copyOf(pods);
        post(job -> job.observe(copy));
    }

    @Override
    public void driverPlaced() {
        post(JobState::driverPlaced);
    }

    @Override
    public void setMaxExecutors(int max) {
        post(job -> job.setMaxExecutors(max));
    }

    @Override
    public void hold(Optional<Hold> hold) {
        post(job -> job.hold(hold));
    }

    @Override
    public void volumeLost(String volumeId) {
        post(job -> job.volumeLost(volumeId));
    }

    @Override
    public void allowCommit(long request) {
        post(job -> job.allowCommit(request));
    }

    @Override
    public void stop(FailureReason reason, String message) {
        post(job -> job.stop(reason, message));
    }

    @Override
    public void fail(FailureReason reason, String message) {
        post(job -> job.fail(reason, message));
    }

    @Override
    public void close() {
        onClose.accept(this);
        stopTicking();
        post(JobState::hangUp);
    }

    /** A bug, or a pod that breaks the protocol, fails this job and no other. */
    private void guarded(Consumer<JobState> message) {
        try {
            message.accept(state);
        } catch (RuntimeException e) {
            LOG.error("The job {} ({}) met an internal error", definition.name(), identity(), e);
            state.fail(FailureReason.PROGRAM_FAILED, "internal error in the coordinator: " + e);
        }
    }

    private void afterBatch() {
        guarded(job -> mayWantOtherPods = job.advance());
        Snapshot old = snapshot;
        if (state.ended()) {
            stopTicking();
        }
        if (publishDue
                || state.ended()
                || !state.commitRequest().equals(old.commitRequest())
                || (mayWantOtherPods && !state.wanted().equals(old.wanted()))) {
            publishDue = false;
            Snapshot fresh = state.snapshot();
            snapshot = fresh;
            if (!fresh.equals(old)) {
                guarded(job -> onChange.run());
            }
        }
    }

    private void stopTicking() {
        ScheduledFuture<?> scheduled = ticks;
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }
}
