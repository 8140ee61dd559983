package dev.croupier.operator.job;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.PodStates;
import dev.croupier.operator.security.JobCredentials;
import dev.croupier.protocol.JobIdentity;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every call that the operator makes to the API server for one job. None reaches outside the job's namespace. */
record JobCluster(KubernetesClient client, Children children) {
    private static final Logger LOG = LoggerFactory.getLogger(JobCluster.class);

    /** The job as it is stored now, unless it is gone or another has taken its name. */
    Optional<ShuffleJob> currentJob() {
        return get(ShuffleJob.class, name())
                .filter(job -> uid().equals(job.getMetadata().getUid()));
    }

    <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
        return Optional.ofNullable(client.resources(type)
                .inNamespace(children.namespace())
                .withName(name)
                .get());
    }

    /** The credentials that the job's pods already have. */
    Optional<JobIdentity> storedIdentity() {
        return get(Secret.class, children.secretName())
                .filter(children::includes)
                .map(secret -> JobCredentials.read(uid(), secret));
    }

    /** Succeeds if the child exists already: the client retries, so a call can collide with its own first try. */
    void create(HasMetadata child) {
        try {
            client.resource(child).create();
        } catch (KubernetesClientException refusal) {
            if (refusal.getStatus() == null
                    || !"AlreadyExists".equals(refusal.getStatus().getReason())) {
                throw refusal;
            }
        }
    }

    void delete(HasMetadata child) {
        if (!child.isMarkedForDeletion()) {
            client.resource(child).delete();
        }
    }

    /**
     * Removes all of a finished job but its driver's log. A driver that cannot start has none.
     *
     * @param emptying volumes that stay for now, with what their servers need
     */
    void cleanUp(@Nullable String driverPod, Set<String> emptying, List<Pod> pods, List<PersistentVolumeClaim> claims) {
        if (emptying.isEmpty()) {
            client.secrets()
                    .inNamespace(children.namespace())
                    .withName(children.secretName())
                    .delete();
        }
        for (Pod pod : pods) {
            boolean hasLog =
                    pod.getMetadata().getName().equals(driverPod) && !(PodStates.of(pod) instanceof PodState.Blocked);
            if (!hasLog && emptying.stream().noneMatch(volume -> Children.serves(pod, volume))) {
                delete(pod);
            }
        }
        claims.stream()
                .filter(claim -> !emptying.contains(Children.idOf(claim)))
                .forEach(this::delete);
    }

    /**
     * Replaces the whole status, unless the job has changed since it was {@code seen}. So a former leader's write, however
     * long it was on its way, never undoes a later one, nor lands on another job of the same name.
     */
    boolean writeStatus(ShuffleJob seen, ShuffleJobStatus status) {
        List<Map<String, Object>> patch = List.of(
                Map.of(
                        "op",
                        "replace",
                        "path",
                        "/metadata/resourceVersion",
                        "value",
                        seen.getMetadata().getResourceVersion()),
                Map.of("op", "add", "path", "/status", "value", status));
        return unlessChanged(() -> client.resource(seen)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON),
                        client.getKubernetesSerialization().asJson(patch)));
    }

    /** Annotates the job and returns it as it then is, unless it has changed since it was {@code seen}. */
    Optional<ShuffleJob> annotate(ShuffleJob seen, String key, String value) {
        Map<String, Object> metadata =
                Map.of("resourceVersion", seen.getMetadata().getResourceVersion(), "annotations", Map.of(key, value));
        AtomicReference<ShuffleJob> annotated = new AtomicReference<>();
        unlessChanged(() -> annotated.set(client.resource(seen)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        client.getKubernetesSerialization().asJson(Map.of("metadata", metadata)))));
        return Optional.ofNullable(annotated.get());
    }

    /** Call this before deleting the claims. It asks whether they are still there, since an informer can lag. */
    void warnOfRows(List<PersistentVolumeClaim> unemptied) {
        List<PersistentVolumeClaim> present = unemptied.stream()
                .flatMap(claim ->
                        get(PersistentVolumeClaim.class, claim.getMetadata().getName()).stream())
                .filter(claim -> !claim.isMarkedForDeletion())
                .toList();
        if (!present.isEmpty()) {
            announce(VolumeEmptier.warning(present));
        }
    }

    /** Deletes the job, unless it has changed since it was {@code seen}: its time to live may have been raised. */
    boolean deleteJob(ShuffleJob seen) {
        return unlessChanged(() -> client.resource(seen)
                .lockResourceVersion(seen.getMetadata().getResourceVersion())
                .delete());
    }

    List<Event> eventsAbout(HasMetadata resource) {
        return client.v1()
                .events()
                .inNamespace(children.namespace())
                .withField("involvedObject.uid", resource.getMetadata().getUid())
                .list()
                .getItems();
    }

    /** Records an event on the job. That is a courtesy, and never worth failing for. */
    void announce(Announcer.News news) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        Event event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(children.namespace())
                .withGenerateName(name().replace('.', '-') + "-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(children.job().getApiVersion())
                .withKind(children.job().getKind())
                .withNamespace(children.namespace())
                .withName(name())
                .withUid(uid())
                .endInvolvedObject()
                .withNewSource()
                .withComponent("croupier")
                .endSource()
                .withType(news.warning() ? "Warning" : "Normal")
                .withReason(news.reason())
                .withMessage(news.message())
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException refusal) {
            LOG.warn(
                    "Could not record {} on {}/{}: {}",
                    news.reason(),
                    children.namespace(),
                    name(),
                    refusal.getMessage());
        }
    }

    private static boolean unlessChanged(Runnable write) {
        try {
            write.run();
            return true;
        } catch (KubernetesClientException refusal) {
            if (refusal.getCode() != HttpURLConnection.HTTP_CONFLICT
                    && refusal.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw refusal;
            }
            return false;
        }
    }

    private String name() {
        return children.job().getMetadata().getName();
    }

    private String uid() {
        return children.job().getMetadata().getUid();
    }
}
