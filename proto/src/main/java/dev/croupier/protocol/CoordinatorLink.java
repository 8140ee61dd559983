package dev.croupier.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import dev.croupier.failure.Disruption;
import dev.croupier.failure.Faults;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.VolumeServiceGrpc;
import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.AbstractStub;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process's connection to its coordinator, which outlasts a restart of the operator. */
public final class CoordinatorLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorLink.class);
    /** Far longer than an upgrade takes, since a driver that gives up takes its results with it. */
    private static final Duration PATIENCE = Duration.ofHours(1);

    private static final Duration DEADLINE = Transport.POLL_TIME.multipliedBy(4);

    /** A connection to a node that has lost its power says nothing, and a new coordinator waits only 30 s. */
    private static final Duration HEARTBEAT_DEADLINE = Duration.ofSeconds(10);

    /** An operator that has just started refuses a job's token until it has opened the job. */
    private static final Set<Status.Code> PASSING = EnumSet.of(
            Status.Code.UNAVAILABLE,
            Status.Code.DEADLINE_EXCEEDED,
            Status.Code.UNAUTHENTICATED,
            Status.Code.ABORTED,
            Status.Code.CANCELLED);

    /** A call that does no harm when it is repeated. */
    public interface Call<S, T> {
        T make(S stub) throws StatusException, InterruptedException;
    }

    private final ProcessSettings.Common settings;
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicLong answers = new AtomicLong();
    private final AtomicBoolean away = new AtomicBoolean();
    private volatile ManagedChannel channel;
    private volatile boolean stopping;

    public CoordinatorLink(ProcessSettings.Common settings) {
        this.settings = settings;
        channel = Transport.channel(settings.coordinator(), settings.job());
    }

    /** As {@link #call}, for one that is answered at once. If it is not, the connection is replaced, for all calls. */
    public <S extends AbstractStub<S>, T> T heartbeat(Function<Channel, S> service, Call<S, T> call) {
        return callWithoutDeadline(
                service, stub -> call.make(stub.withDeadlineAfter(HEARTBEAT_DEADLINE.toMillis(), MILLISECONDS)));
    }

    /** As {@link #callWithoutDeadline}, for a call that is answered within a long poll's time. */
    public <S extends AbstractStub<S>, T> T call(Function<Channel, S> service, Call<S, T> call) {
        return callWithoutDeadline(
                service, stub -> call.make(stub.withDeadlineAfter(DEADLINE.toMillis(), MILLISECONDS)));
    }

    /**
     * Makes a call, again and again while the coordinator is out of reach.
     *
     * @throws Disruption if the coordinator refuses it or stays away, or if this thread is interrupted
     */
    public <S, T> T callWithoutDeadline(Function<Channel, S> service, Call<S, T> call) {
        Backoff backoff = new Backoff(PATIENCE);
        try {
            while (true) {
                ManagedChannel used = channel;
                long answersBefore = answers.get();
                try {
                    T answer = call.make(service.apply(used));
                    answers.incrementAndGet();
                    if (away.getAndSet(false)) {
                        LOG.info("The coordinator answers again");
                    }
                    return answer;
                } catch (StatusException e) {
                    String problem = "the coordinator at " + settings.coordinator() + " answered " + e.getMessage();
                    if (answers.get() > answersBefore) {
                        backoff.reset();
                    }
                    if (stopping || !isPassing(e) || !backoff.pause()) {
                        throw new Disruption(problem, e);
                    }
                    if (!away.getAndSet(true)) {
                        LOG.warn("Trying again: {}", problem);
                    }
                    redial(used, e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Disruption("interrupted while calling the coordinator", e);
        }
    }

    /** A long poll for the server of a volume. */
    public ResolveVolumeReply resolve(String volumeId) {
        ResolveVolumeRequest request =
                ResolveVolumeRequest.newBuilder().setVolumeId(volumeId).build();
        return call(VolumeServiceGrpc::newBlockingV2Stub, stub -> stub.resolveVolume(request));
    }

    /** Runs {@code heartbeat} now and at each interval, until {@link #stop} is called or it throws. */
    public void beat(Runnable heartbeat) throws InterruptedException {
        try {
            do {
                heartbeat.run();
                var unused = wakeUps.tryAcquire(Transport.HEARTBEAT_INTERVAL.toMillis(), MILLISECONDS);
            } while (!stopping);
        } catch (Disruption e) {
            if (!isStopping()) {
                throw e;
            }
        }
    }

    /** Brings the next heartbeat forward. */
    public void beatNow() {
        wakeUps.release();
    }

    /** Ends the heartbeats. Calls can still be made, but each is tried only once. */
    public void stop() {
        stopping = true;
        wakeUps.release();
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Fails the calls that are open, and all later ones. */
    @Override
    public synchronized void close() {
        stop();
        channel.shutdownNow();
    }

    /** Reads a call's chunks to their end. */
    public static ByteString join(BlockingClientCall<?, Chunk> call) throws StatusException, InterruptedException {
        ByteString whole = ByteString.EMPTY;
        try {
            for (Chunk chunk = call.read(); chunk != null; chunk = call.read()) {
                whole = whole.concat(chunk.getData());
            }
        } catch (InterruptedException e) {
            call.cancel("interrupted", e);
            throw e;
        }
        return whole;
    }

    /** A connection that breaks may give any status, which then has a cause, as none from the server has. */
    private static boolean isPassing(StatusException fault) {
        return !Context.current().isCancelled()
                && !Faults.isOutOfMemory(fault)
                && (PASSING.contains(fault.getStatus().getCode()) || fault.getCause() != null);
    }

    /**
     * Has the next call look up the address and dial anew, whatever gRPC has cached and however long it would wait: the
     * present connection may lead to a replica that no longer leads.
     */
    private synchronized void redial(ManagedChannel used, boolean silent) {
        if (stopping || !used.equals(channel)) {
            return;
        }
        if (silent) {
            channel = Transport.channel(settings.coordinator(), settings.job());
            used.shutdownNow();
        } else {
            used.enterIdle();
        }
    }
}
