package dev.croupier.driver;

import com.google.protobuf.ByteString;
import dev.croupier.crd.JobVolume;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.process.CoordinatorLink;
import dev.croupier.process.Disruption;
import dev.croupier.process.Faults;
import dev.croupier.process.JobProcess;
import dev.croupier.process.Scratch;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FailureReason;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetJobRequest;
import dev.croupier.proto.JobDescription;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.protocol.MemoryBudget;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.storage.Storages;
import io.grpc.Context;
import io.grpc.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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

    public Driver(ProcessSettings.Driver settings, DriverProgram program) {
        this.settings = settings;
        this.program = program;
        engineMemory = MemoryBudget.forDriver(
                        settings.common().memoryBytes(), settings.common().program())
                .engine();
        coordinator = new CoordinatorLink(settings.common());
    }

    /** The storage of a job's driver, which refuses an output on a volume that a pod could not write to. */
    public static Storages storages(ShuffleJobSpec spec, Map<String, Path> folders) {
        return new Storages(
                folders,
                spec.volumesOrEmpty().stream()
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

    private FinishJobRequest runProgram(Path scratch) throws IOException {
        GetJobRequest request = GetJobRequest.newBuilder().setDriverId(id()).build();
        ByteString description = coordinator.call(
                DriverServiceGrpc::newBlockingV2Stub, stub -> CoordinatorLink.join(stub.getJob(request)));
        JobDescription job = JobDescription.parseFrom(description);
        FinishJobRequest.Builder ending = FinishJobRequest.newBuilder().setDriverId(id());
        ShuffleJobSpec spec = ProgramJson.read(job.getProgramJson());
        Results results = new Results();
        Server server = Transport.serve(settings.listen(), settings.common().job(), results);
        try (Storages storages = storages(spec, settings.volumes())) {
            SubmitActionRequest sender = SubmitActionRequest.newBuilder()
                    .setDriverId(id())
                    .setDriverAddress(
                            settings.listen().withPort(server.getPort()).toString())
                    .build();
            JobEnvironment environment = environment(job, storages, scratch);
            ending.addAllOutputs(program.run(
                    spec, environment, new ScheduledActions(coordinator, calls, sender, results, environment)));
        } catch (Throwable thrown) {
            // Another driver will run the program again, so this is not the job's failure.
            Optional<Disruption> disruption = Faults.disruption(thrown);
            if (disruption.isPresent()) {
                throw disruption.get();
            }
            ending.setFailure(failure(thrown));
            LOG.error("The job failed: {}", ending.getFailure().getMessage());
        } finally {
            server.shutdownNow();
        }
        return ending.build();
    }

    private JobEnvironment environment(JobDescription job, Storages storages, Path scratch) {
        MemoryBudget executor = MemoryBudget.forExecutor(
                job.getExecutorMemoryBytes(),
                job.getExecutorCores(),
                settings.common().program());
        return new JobEnvironment(
                settings.common().job().uid(),
                Instant.ofEpochMilli(job.getStartTimeMillis()),
                job.getTaskSlots(),
                executor.engine() / job.getExecutorCores(),
                engineMemory,
                storages,
                scratch);
    }

    private static Failure failure(Throwable thrown) {
        Optional<Failure> known = Faults.find(thrown, ActionFailed.class)
                .map(ActionFailed::failure)
                .or(() -> Faults.fatal(thrown));
        if (known.isPresent()) {
            return known.get();
        }
        String message = Faults.message(thrown);
        if (Faults.isOutOfMemory(thrown)) {
            return Faults.failure(FailureReason.OUT_OF_MEMORY, "in the driver: " + message + ". Raise driver.memory.");
        }
        if (Faults.isDiskFull(thrown)) {
            return Faults.failure(FailureReason.DISK_FULL, "in the driver: " + message);
        }
        LOG.error("The program threw", thrown);
        return Faults.failure(FailureReason.PROGRAM_FAILED, message);
    }

    private void beat() {
        DriverHeartbeat heartbeat =
                DriverHeartbeat.newBuilder().setDriverId(id()).build();
        try {
            coordinator.beat(() -> {
                if (coordinator
                        .call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(heartbeat))
                        .getExit()) {
                    stop();
                }
            });
        } catch (Disruption | InterruptedException e) {
            LOG.error("Stopping: {}", e.getMessage());
            stop();
        }
    }

    private String id() {
        return settings.common().id();
    }
}
