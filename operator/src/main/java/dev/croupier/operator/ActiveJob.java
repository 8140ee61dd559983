package dev.croupier.operator;

import dev.croupier.coordinator.Coordinator;
import dev.croupier.coordinator.Job;
import dev.croupier.coordinator.JobDefinition;
import dev.croupier.coordinator.PodState;
import dev.croupier.coordinator.Snapshot;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.Image;
import dev.croupier.operator.pods.InvalidJobException;
import dev.croupier.operator.pods.PodStates;
import dev.croupier.proto.FailureReason;
import dev.croupier.protocol.JobIdentity;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A ShuffleJob that is open in the coordinator. Only one thread at a time reconciles a job, so nothing here locks. */
final class ActiveJob implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveJob.class);
    private static final Duration DRIVER_GRACE = Duration.ofSeconds(60);

    private final Children children;
    private final Image image;
    private final StatusWriter statusWriter;
    private final PodLauncher launcher;
    private final Job job;
    private int maxExecutors;

    ActiveJob(
            ShuffleJob resource,
            JobCluster cluster,
            Coordinator coordinator,
            OperatorSettings settings,
            Runnable onChange) {
        children = new Children(resource);
        image = settings.imageOf(resource);
        statusWriter = new StatusWriter(cluster::writeStatus);
        JobIdentity identity = cluster.identity();
        launcher = new PodLauncher(cluster, identity.token(), image, settings.service());
        maxExecutors = resource.getSpec().maxExecutors();
        Instant startTime = Optional.ofNullable(resource.getStatus())
                .map(ShuffleJobStatus::startTime)
                .map(Instant::parse)
                .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS));
        String name = resource.getMetadata().getName();
        job = coordinator.open(new JobDefinition(identity, name, resource.getSpec(), startTime), onChange);
        LOG.info("Opened {}/{}", children.namespace(), name);
    }

    boolean isFor(ShuffleJob resource) {
        return resource.getMetadata()
                .getUid()
                .equals(children.job().getMetadata().getUid());
    }

    /**
     * Brings the job's status and children up to date.
     *
     * @return the job's final status, once that is stored
     */
    Optional<ShuffleJobStatus> advance(ShuffleJob resource, List<Pod> pods, List<PersistentVolumeClaim> claims) {
        if (resource.getSpec().maxExecutors() != maxExecutors) {
            maxExecutors = resource.getSpec().maxExecutors();
            job.setMaxExecutors(maxExecutors);
        }
        Snapshot snapshot = job.snapshot();
        ShuffleJobStatus status = complete(snapshot, resource.getMetadata().getGeneration());
        // The first status is never held back, so the image is on record before any pod exists.
        statusWriter.offer(status, Instant.now());
        if (status.finished()) {
            return Optional.of(status);
        }
        try {
            job.observe(launcher.seeing(pods, claims).converge(snapshot.wanted()));
        } catch (InvalidJobException invalid) {
            job.fail(FailureReason.INVALID_JOB, Objects.requireNonNull(invalid.getMessage()));
        }
        return Optional.empty();
    }

    /** Whether a job that has ended must stay open so that its driver can learn that, instead of being refused. */
    boolean awaitsItsDriver(List<Pod> pods) {
        Snapshot last = job.snapshot();
        boolean recent = Optional.ofNullable(last.status().completionTime())
                .filter(time -> Instant.parse(time).plus(DRIVER_GRACE).isAfter(Instant.now()))
                .isPresent();
        return recent
                && pods.stream()
                        .anyMatch(pod -> Children.idOf(pod).equals(last.wanted().driverId())
                                && !(PodStates.of(pod) instanceof PodState.Ended));
    }

    @Override
    public void close() {
        job.close();
        LOG.info(
                "Closed {}/{}",
                children.namespace(),
                children.job().getMetadata().getName());
    }

    /** Adds what only the operator knows. */
    private ShuffleJobStatus complete(Snapshot snapshot, Long generation) {
        ShuffleJobStatus status = snapshot.status();
        List<JobCondition> conditions =
                Objects.requireNonNullElse(status.conditions(), List.<JobCondition>of()).stream()
                        .map(each -> new JobCondition(
                                each.type(),
                                each.status(),
                                each.reason(),
                                each.message(),
                                each.lastTransitionTime(),
                                generation))
                        .toList();
        return new ShuffleJobStatus(
                conditions,
                generation,
                image.name(),
                children.name(snapshot.wanted().driverId()),
                status.startTime(),
                status.completionTime(),
                status.stages(),
                status.outputs(),
                status.summary());
    }
}
