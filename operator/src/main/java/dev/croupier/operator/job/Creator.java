package dev.croupier.operator.job;

import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.pods.PodState.Shortage;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.JobPods;
import dev.croupier.operator.pods.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Creates each of a job's children once. After a refusal it asks for no more of that kind for a while. */
final class Creator {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final int HTTP_INVALID = 422;

    /** From a quota on CPU limits, and from a LimitRange whose default limit is below our request. */
    private static final Pattern NEEDS_CPU_LIMIT =
            Pattern.compile("must specify limits\\.cpu|less than or equal to cpu limit");

    /** An admission policy or webhook chooses its own code, and a policy's is by default that of an invalid object. */
    private static final Pattern DENIED =
            Pattern.compile("(ValidatingAdmissionPolicy|admission webhook) .* denied (the )?request");

    private record Refusal(Blocked blocked, Instant until) {}

    private final Consumer<HasMetadata> apiServer;
    private final Set<String> created = new HashSet<>();
    private final Map<String, Refusal> refusals = new HashMap<>();

    Creator(Consumer<HasMetadata> apiServer) {
        this.apiServer = apiServer;
    }

    /**
     * Creates the child, unless that was done before.
     *
     * @return what stands in the way, if anything
     * @throws JobFailure if the API server will never take it
     */
    Optional<Blocked> create(HasMetadata child, Instant now) {
        if (hasCreated(Children.idOf(child))) {
            return Optional.empty();
        }
        String kind = child.getMetadata().getLabels().getOrDefault(Labels.ROLE, child.getKind());
        Refusal last = refusals.get(kind);
        if (last != null && now.isBefore(last.until())) {
            return Optional.of(last.blocked());
        }
        try {
            send(child);
            created.add(Children.idOf(child));
            return Optional.empty();
        } catch (KubernetesClientException refusal) {
            Blocked blocked = explain(child, refusal);
            refusals.put(kind, new Refusal(blocked, now.plus(PAUSE)));
            return Optional.of(blocked);
        }
    }

    /** Counts a child of an earlier operator as created, so that it is never made again once it has gone. */
    void adopt(String id) {
        created.add(id);
    }

    boolean hasCreated(String id) {
        return created.contains(id);
    }

    private void send(HasMetadata child) {
        try {
            apiServer.accept(child);
        } catch (KubernetesClientException refusal) {
            if (!(child instanceof Pod pod)
                    || !NEEDS_CPU_LIMIT.matcher(refusal.toString()).find()) {
                throw refusal;
            }
            apiServer.accept(JobPods.withCpuLimit(pod));
        }
    }

    private static Blocked explain(HasMetadata child, KubernetesClientException refusal) {
        String message =
                Optional.ofNullable(refusal.getStatus()).map(Status::getMessage).orElseGet(refusal::toString);
        if (DENIED.matcher(message).find() && !message.contains("exceeded quota")) {
            return new Blocked(WaitReason.POD_REJECTED, message);
        }
        return switch (refusal.getCode()) {
            case HTTP_INVALID -> throw JobFailure.invalidJob(message);
            case HttpURLConnection.HTTP_FORBIDDEN, HttpURLConnection.HTTP_BAD_REQUEST ->
                message.contains("exceeded quota")
                        ? new Blocked(
                                WaitReason.QUOTA_EXCEEDED,
                                message,
                                child instanceof PersistentVolumeClaim ? Shortage.CLAIMS : Shortage.ROOM)
                        : new Blocked(WaitReason.POD_REJECTED, message);
            // What an admission webhook that cannot be called comes to. It may never pass by itself.
            case HttpURLConnection.HTTP_INTERNAL_ERROR -> new Blocked(WaitReason.POD_REJECTED, message);
            default -> new Blocked(WaitReason.STARTING, message);
        };
    }
}
