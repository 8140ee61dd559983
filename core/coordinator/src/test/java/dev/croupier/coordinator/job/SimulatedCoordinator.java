package dev.croupier.coordinator.job;

import dev.croupier.coordinator.Endpoints;
import dev.croupier.coordinator.Router;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.VolumeServiceGrpc;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.random.RandomGenerator;

/** The real endpoints, mailbox and state of one job, with no socket, thread, clock or dice of their own. */
public final class SimulatedCoordinator {
    public final DriverServiceGrpc.AsyncService drivers;
    public final ExecutorServiceGrpc.AsyncService executors;
    public final VolumeServiceGrpc.AsyncService volumes;
    private final Job job;
    private long successesBefore;

    public SimulatedCoordinator(
            JobDefinition definition,
            Executor mailbox,
            InstantSource clock,
            RandomGenerator random,
            Runnable onChange) {
        ScheduledExecutorService threads = new ScheduledThreadPoolExecutor(0) {
            @Override
            public void execute(Runnable batch) {
                mailbox.execute(batch);
            }
        };
        job = new Job(definition, threads, clock, random, onChange, closed -> {});
        Router router = new Router() {
            @Override
            public Optional<Job> callersJob() {
                return Optional.of(job);
            }

            @Override
            public Optional<Job> admit(Reply<?> reply) {
                return callersJob();
            }
        };
        drivers = new Endpoints(router);
        executors = new Endpoints(router);
        volumes = new Endpoints(router);
    }

    public Job job() {
        return job;
    }

    /** Has the job look at its deadlines. */
    public void tick() {
        job.post(state -> {});
    }

    /** Also has it publish its progress, as a real tick does. */
    void tickAndPublish() {
        job.tick();
    }

    /** Runs {@code work} just before the next message. */
    public void inTurn(Runnable work) {
        job.post(state -> work.run());
    }

    /** Delivers a message, and runs {@code then} right after it if it adds to the job's count of successes. */
    public void ifAccepted(Runnable deliver, Runnable then) {
        job.post(state -> successesBefore = successes(state));
        deliver.run();
        job.post(state -> {
            if (successes(state) > successesBefore) {
                then.run();
            }
        });
    }

    private static long successes(JobState state) {
        return state.snapshot().totals().attemptsSucceeded();
    }
}
