package dev.croupier.operator;

import dev.croupier.coordinator.Coordinator;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens each ShuffleJob in the coordinator, advances it whenever it or a child changes, and cleans up after it. A pass
 * never waits for anything but the API server. Deletion needs no finalizer: owner references remove the children, and
 * the deletion's own event closes the job.
 */
@ControllerConfiguration(name = "croupier", triggerReconcilerOnAllEvents = true)
@GradualRetry(maxAttempts = Integer.MAX_VALUE, initialInterval = 500, maxInterval = 10_000)
final class ShuffleJobReconciler implements Reconciler<ShuffleJob> {
    /** A refused pod, a missing claim and a status that was held back raise no event when their time comes. */
    private static final Duration RECHECK = Duration.ofSeconds(1);

    private final KubernetesClient client;
    private final Coordinator coordinator;
    private final OperatorSettings settings;
    private final SimpleInboundEventSource<ShuffleJob> coordinatorEvents = new SimpleInboundEventSource<>();
    private final Map<ResourceID, ActiveJob> open = new ConcurrentHashMap<>();

    ShuffleJobReconciler(KubernetesClient client, Coordinator coordinator, OperatorSettings settings) {
        this.client = client;
        this.coordinator = coordinator;
        this.settings = settings;
    }

    @Override
    public List<EventSource<?, ShuffleJob>> prepareEventSources(EventSourceContext<ShuffleJob> context) {
        return List.of(coordinatorEvents, informer(Pod.class, context), informer(PersistentVolumeClaim.class, context));
    }

    @Override
    public UpdateControl<ShuffleJob> reconcile(ShuffleJob resource, Context<ShuffleJob> context) {
        ResourceID id = ResourceID.fromResource(resource);
        boolean deleted = context.isPrimaryResourceDeleted() || resource.isMarkedForDeletion();
        ActiveJob known = open.get(id);
        if (known != null && (deleted || !known.isFor(resource))) {
            close(id);
        }
        if (deleted) {
            return UpdateControl.noUpdate();
        }

        Children children = new Children(resource);
        JobCluster cluster = new JobCluster(client, children);
        List<Pod> pods = owned(Pod.class, children, context);
        List<PersistentVolumeClaim> claims = owned(PersistentVolumeClaim.class, children, context);
        Optional<ShuffleJobStatus> finalStatus = finalStatus(resource);
        if (finalStatus.isEmpty() && !open.containsKey(id)) {
            // The cache can lag behind the write that ended the job, and a job must never run twice.
            Optional<ShuffleJob> current = cluster.currentJob();
            if (current.isEmpty()) {
                return UpdateControl.noUpdate();
            }
            finalStatus = finalStatus(current.get());
            if (finalStatus.isEmpty()) {
                open.put(
                        id,
                        new ActiveJob(
                                current.get(),
                                cluster,
                                coordinator,
                                settings,
                                () -> coordinatorEvents.propagateEvent(id)));
            }
        }
        ActiveJob job = open.get(id);
        if (finalStatus.isEmpty() && job != null) {
            finalStatus = job.advance(resource, pods, claims);
        }
        if (finalStatus.isEmpty()) {
            return UpdateControl.<ShuffleJob>noUpdate().rescheduleAfter(RECHECK);
        }
        cluster.cleanUp(finalStatus.get().driverPod(), pods, claims);
        if (job != null && job.awaitsItsDriver(pods)) {
            return UpdateControl.<ShuffleJob>noUpdate().rescheduleAfter(RECHECK);
        }
        close(id);
        return UpdateControl.noUpdate();
    }

    private void close(ResourceID id) {
        Optional.ofNullable(open.remove(id)).ifPresent(ActiveJob::close);
    }

    private static Optional<ShuffleJobStatus> finalStatus(ShuffleJob resource) {
        return Optional.ofNullable(resource.getStatus()).filter(ShuffleJobStatus::finished);
    }

    private static <T extends HasMetadata> List<T> owned(
            Class<T> type, Children children, Context<ShuffleJob> context) {
        return context.getSecondaryResourcesAsStream(type)
                .filter(children::includes)
                .toList();
    }

    private static <T extends HasMetadata> EventSource<T, ShuffleJob> informer(
            Class<T> type, EventSourceContext<ShuffleJob> context) {
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, ShuffleJob.class)
                        .withLabelSelector(Labels.JOB_UID)
                        .build(),
                context);
    }
}
