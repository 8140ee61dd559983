package dev.croupier.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import dev.croupier.proto.Chunk;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.AbstractStub;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process's connection to its coordinator, which outlasts a restart of the operator. */
public final class CoordinatorLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorLink.class);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration DEADLINE = Transport.POLL_TIME.multipliedBy(4);

    /** An operator that has just started refuses a job's token until it has opened the job. */
    private static final Set<Status.Code> PASSING =
            EnumSet.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.UNAUTHENTICATED);

    /** A call that does no harm when it is repeated. */
    public interface Call<S, T> {
        T make(S stub) throws StatusException, InterruptedException;
    }

    private final Address address;
    private final ManagedChannel channel;
    private final CountDownLatch stopping = new CountDownLatch(1);

    public CoordinatorLink(ProcessSettings.Common settings) {
        address = settings.coordinator();
        channel = Transport.channel(address, settings.job());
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
                try {
                    return call.make(service.apply(channel));
                } catch (StatusException e) {
                    String problem = "the coordinator at " + address + " answered " + e.getMessage();
                    if (isStopping() || !PASSING.contains(e.getStatus().getCode()) || !backoff.pause()) {
                        throw new Disruption(problem, e);
                    }
                    LOG.warn("Trying again: {}", problem);
                    channel.resetConnectBackoff();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Disruption("interrupted while calling the coordinator", e);
        }
    }

    /** Runs {@code heartbeat} now and at each interval, until {@link #stop} is called or it throws. */
    public void beat(Runnable heartbeat) throws InterruptedException {
        try {
            do {
                heartbeat.run();
            } while (!stopping.await(Transport.HEARTBEAT_INTERVAL.toMillis(), MILLISECONDS));
        } catch (Disruption e) {
            if (!isStopping()) {
                throw e;
            }
        }
    }

    /** Ends the heartbeats. Calls can still be made, but each is tried only once. */
    public void stop() {
        stopping.countDown();
    }

    public boolean isStopping() {
        return stopping.getCount() == 0;
    }

    /** Fails the calls that are open, and all later ones. */
    @Override
    public void close() {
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
}
