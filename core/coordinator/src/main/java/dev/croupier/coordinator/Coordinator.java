package dev.croupier.coordinator;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.JobDefinition;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.Authentication;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import io.grpc.Server;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One gRPC server for any number of jobs, each keyed by its UID and blind to the others. */
public final class Coordinator implements AutoCloseable {
    /** Shared by all the jobs' mailboxes, which never block. */
    private static final int THREADS = 4;

    /** How long the servers of a closed job can still learn that it is over: twice a pod's grace period. */
    private static final long CLOSED_SECONDS = 60;

    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private final Map<String, JobIdentity> closed = new ConcurrentHashMap<>();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            THREADS,
            new ThreadFactoryBuilder()
                    .setNameFormat("coordinator")
                    .setDaemon(true)
                    .build());
    private final InstantSource clock;
    private final Server server;
    private final Address address;

    /** Without TLS, and with deadlines that go by this clock. */
    public Coordinator(Address listen, InstantSource clock) throws IOException {
        this(listen, false, clock);
    }

    private Coordinator(Address listen, boolean tls, InstantSource clock) throws IOException {
        this.clock = clock;
        Endpoints endpoints = new Endpoints(
                () -> Optional.ofNullable(jobs.get(Authentication.caller().uid())));
        server = Transport.serve(
                listen,
                tls,
                uid -> Optional.ofNullable(jobs.get(uid))
                        .map(Job::identity)
                        .or(() -> Optional.ofNullable(closed.get(uid))),
                () -> DriverServiceGrpc.bindService(endpoints),
                () -> ExecutorServiceGrpc.bindService(endpoints),
                () -> VolumeServiceGrpc.bindService(endpoints));
        address = listen.withPort(server.getPort());
    }

    /** Starts a coordinator without TLS, for jobs on this machine's loopback. */
    public static Coordinator start(Address listen) throws IOException {
        return new Coordinator(listen, steadyClock());
    }

    /** Starts a coordinator that speaks only TLS, so that each job's identity needs a key. */
    public static Coordinator startWithTls(Address listen) throws IOException {
        return new Coordinator(listen, true, steadyClock());
    }

    private static InstantSource steadyClock() {
        // Steady, so that setting the machine's clock does not make every heartbeat look overdue.
        Instant origin = Instant.now();
        long originNanos = System.nanoTime();
        return () -> origin.plusNanos(System.nanoTime() - originNanos);
    }

    /** Where it listens, with the port that it really got. */
    public Address address() {
        return address;
    }

    /**
     * Starts a job, which at first wants only its driver.
     *
     * @param onChange runs on one of the coordinator's threads when the snapshot has changed, and must not block
     * @throws IllegalStateException if a job with this UID is open
     */
    public Job open(JobDefinition definition, Runnable onChange) {
        String uid = definition.identity().uid();
        Job job = new Job(definition, threads, clock, new SecureRandom(), onChange, this::forget);
        if (jobs.putIfAbsent(uid, job) != null) {
            throw new IllegalStateException("the job " + uid + " is open already");
        }
        job.startTicking();
        return job;
    }

    public Optional<Job> find(String uid) {
        return Optional.ofNullable(jobs.get(uid));
    }

    /** Stops serving. The jobs do not end: their pods only find nobody there. */
    @Override
    public void close() {
        try {
            server.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }

    private void forget(Job job) {
        String uid = job.identity().uid();
        closed.put(uid, job.identity());
        jobs.remove(uid, job);
        CompletableFuture.delayedExecutor(CLOSED_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> closed.remove(uid));
    }
}
