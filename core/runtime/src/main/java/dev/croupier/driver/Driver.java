package dev.croupier.driver;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.Pins;
import dev.croupier.crd.DriverSpec;
import dev.croupier.crd.JobVolume;
import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.Disruption;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.Faults;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultsTooLarge;
import dev.croupier.process.Scratch;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.JobDescription;
import dev.croupier.proto.PinTableRequest;
import dev.croupier.proto.PublishedOutput;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.Failures;
import dev.croupier.protocol.JobProcess;
import dev.croupier.protocol.MemoryBudget;
import dev.croupier.protocol.Peers;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.ShuffleManager;
import dev.croupier.shuffle.VolumeShuffleManager;
import dev.croupier.storage.Storages;
import io.grpc.Context;
import io.grpc.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a job's program, and tells the coordinator how it ended. Stopping it ends the program at its next action and
 * never in between, so a commit that has begun is finished.
 */
public final class Driver implements JobProcess {
    private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

    private final ProcessSettings.Driver settings;
    private final DriverProgram program;
    private final long engineMemory;
    private final CoordinatorLink coordinator;
    private final Context.CancellableContext calls = Context.ROOT.withCancellation();
    private final TaskResults results;
    private final Commits commits;
    private volatile @Nullable JobOutputs outputs;
    private boolean failedTheJob;

    public Driver(ProcessSettings.Driver settings, DriverProgram program) {
        this.settings = settings;
        this.program = program;
        engineMemory = settings.budget().engine();
        results = new TaskResults(ResultsTooLarge.limit(engineMemory));
        coordinator = new CoordinatorLink(settings.common());
        commits = new Commits(coordinator, settings.common().id(), this::published);
    }

    /** The storage of a job's driver, which refuses an output on a volume that a pod could not write to. */
    public static Storages storages(DriverSpec spec, Map<String, Path> folders) {
        return new Storages(
                folders,
                spec.volumes().stream()
                        .filter(volume -> Boolean.TRUE.equals(volume.readOnly())
                                || volume.configMap() != null
                                || volume.secret() != null)
                        .map(JobVolume::name)
                        .collect(Collectors.toSet()));
    }

    @Override
    public void run() throws IOException, InterruptedException {
        Thread heartbeats = new Thread(calls.wrap(this::beat), id() + "-heartbeat");
        try (coordinator;
                Scratch scratch = Scratch.create(settings.scratch().resolve(id()))) {
            heartbeats.start();
            FinishJobRequest ending = runProgram(scratch.folder());
            coordinator.call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.finishJob(ending));
            failedTheJob = ending.hasFailure();
        } catch (Disruption e) {
            if (!calls.isCancelled()) {
                throw e;
            }
            LOG.info("Stopped before the job had ended");
        } finally {
            stop();
            heartbeats.join();
        }
    }

    @Override
    public void stop() {
        coordinator.stop();
        calls.close();
    }

    @Override
    public void abort(String reason) {
        FinishJobRequest ending = FinishJobRequest.newBuilder()
                .setDriverId(id())
                .setFailure(Failures.of(FailureReason.PROGRAM_FAILED, reason))
                .addAllOutputs(published())
                .build();
        coordinator.call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.finishJob(ending));
    }

    @Override
    public boolean failedTheJob() {
        return failedTheJob;
    }

    private FinishJobRequest runProgram(Path scratch) throws IOException {
        GetJobRequest request = GetJobRequest.newBuilder().setDriverId(id()).build();
        ByteString description = coordinator.call(
                DriverServiceGrpc::newBlockingV2Stub, stub -> CoordinatorLink.join(stub.getJob(request)));
        JobDescription job = JobDescription.parseFrom(description);
        DriverSpec spec = DriverSpec.fromJson(job.getProgramJson());
        Server server = Transport.serve(settings.listen(), settings.common().job(), results);
        try (Storages storages = storages(spec, settings.volumes());
                Peers peers = new Peers(settings.common().job())) {
            SubmitActionRequest sender = SubmitActionRequest.newBuilder()
                    .setDriverId(id())
                    .setDriverAddress(
                            settings.listen().withPort(server.getPort()).toString())
                    .build();
            JobEnvironment environment = environment(job, storages, scratch);
            environment.outputs().work().describe(job.getProgramJson());
            ShuffleManager shuffles = new VolumeShuffleManager(Optional.empty(), coordinator::resolve, peers);
            return ending(
                    spec,
                    environment,
                    new ScheduledActions(coordinator, calls, sender, results, shuffles, environment));
        } finally {
            server.shutdownNow();
        }
    }

    /** Throws a {@link Disruption} if the job has not ended, and another driver should run the program again. */
    private FinishJobRequest ending(DriverSpec spec, JobEnvironment environment, ScheduledActions actions) {
        FinishJobRequest.Builder ending = FinishJobRequest.newBuilder().setDriverId(id());
        Optional<Throwable> fault = Optional.empty();
        try (JobOutputs unused = environment.outputs()) {
            program.run(spec, environment, actions);
        } catch (Throwable thrown) {
            fault = Optional.of(thrown);
        }
        Optional<Disruption> disruption =
                fault.flatMap(Faults::disruption).or(actions::disruption).or(commits::disruption);
        Optional<String> reasonToRunAgain = environment.outputs().reasonToRunAgain();
        if (disruption.isPresent()) {
            throw disruption.get();
        } else if (reasonToRunAgain.isPresent()) {
            ending.setStartOver(reasonToRunAgain.get());
            LOG.warn("The program must start over: {}", reasonToRunAgain.get());
        } else if (fault.isPresent()) {

            ending.setFailure(failure(fault.get()));
            // On one line, by which a reader of the log tells ours from the program's.
            LOG.error("The job failed: {}", ending.getFailure().getMessage().replace('\n', ' '));
        }
        ending.addAllOutputs(published());
        return ending.addAllSkipped(actions.skipped()).build();
    }

    private List<PublishedOutput> published() {
        return requireNonNull(outputs).published().stream()
                .map(output -> PublishedOutput.newBuilder()
                        .setPath(output.path())
                        .setRows(output.rows())
                        .setFiles(output.files())
                        .setBytes(output.bytes())
                        .setCommittedBy(output.committedBy().orElse(""))
                        .build())
                .toList();
    }

    private JobEnvironment environment(JobDescription job, Storages storages, Path scratch) {
        MemoryBudget executor = MemoryBudget.forExecutor(
                job.getExecutorMemoryBytes(),
                job.getExecutorCores(),
                settings.common().engine());
        outputs = new JobOutputs(job.getFirstUid(), storages, commits);
        return new JobEnvironment(
                job.getFirstUid(),
                Instant.ofEpochMilli(job.getStartTimeMillis()),
                job.getTaskSlots(),
                executor.engine() / job.getExecutorCores(),
                engineMemory,
                storages,
                scratch,
                outputs,
                new Pins(job.getTableVersionsMap(), this::pin));
    }

    private void pin(String table, long version) {
        PinTableRequest request = PinTableRequest.newBuilder()
                .setDriverId(id())
                .setTable(table)
                .setVersion(version)
                .build();
        if (!coordinator
                .call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.pinTable(request))
                .getPinned()) {
            throw JobFailure.invalidJob("the job reads more tables than its status can name. Split it into several");
        }
    }

    private static Failure failure(Throwable thrown) {
        Optional<Failure> known = Faults.find(thrown, ActionFailed.class)
                .map(failed -> Failures.of(failed.reason(), String.valueOf(failed.getMessage())))
                .or(() -> Failures.fatal(thrown));
        if (known.isPresent()) {
            return known.get();
        }
        String message = Faults.message(thrown);
        if (Faults.isOutOfMemory(thrown)) {
            return Failures.of(FailureReason.OUT_OF_MEMORY, "in the driver: " + message + ". Raise driver.memory.");
        }
        if (Faults.isDiskFull(thrown)) {
            return Failures.of(FailureReason.DISK_FULL, "in the driver: " + message);
        }
        LOG.error("The program threw", thrown);
        return Failures.of(FailureReason.PROGRAM_FAILED, message);
    }

    private void beat() {
        try {
            coordinator.beat(() -> {
                if (coordinator
                        .heartbeat(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(state()))
                        .getExit()) {
                    stop();
                }
            });
        } catch (Disruption | InterruptedException e) {
            LOG.error("Stopping: {}", e.getMessage());
            stop();
        }
    }

    private DriverHeartbeat state() {
        return DriverHeartbeat.newBuilder()
                .setDriverId(id())
                .addAllOpenActionIds(results.openActions())
                .setCommitsLeft(commits.allLeft())
                .build();
    }

    private String id() {
        return settings.common().id();
    }
}
