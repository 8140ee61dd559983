package dev.croupier.operator.job;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.PodState.Blocked;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.PodStates;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Explains a pod that is slow to start while its status says little. Why a volume is not provisioned, attached or
 * mounted is found only in events. Those are costly to list, so only a job's oldest such pod is looked into.
 */
final class StallDetector {
    /** Longer than a healthy start, and short enough that the cause is in the job's status within 15 seconds. */
    private static final Duration PATIENCE = Duration.ofSeconds(6);

    private static final Duration INTERVAL = Duration.ofSeconds(4);

    /** Any warning before any other event, and then the latest. */
    private static final Comparator<Event> RELEVANCE = Comparator.comparing(
                    (Event event) -> "Warning".equals(event.getType()))
            .thenComparing(StallDetector::lastSeen);

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]+\"");

    private final JobCluster cluster;
    private Instant nextLook = Instant.EPOCH;
    private Map<String, Blocked> findings = Map.of();

    StallDetector(JobCluster cluster) {
        this.cluster = cluster;
    }

    /** A better state for some of these pods, by id. */
    Map<String, Blocked> explain(Collection<Pod> pods, Instant now) {
        Optional<Pod> oldest = pods.stream()
                .filter(pod -> createdAt(pod).plus(PATIENCE).isBefore(now) && isUnexplained(pod))
                .min(Comparator.comparing(StallDetector::createdAt).thenComparing(Children::idOf));
        if (oldest.isEmpty()) {
            return Map.of();
        }
        Pod pod = oldest.get();
        String id = Children.idOf(pod);
        if (now.isAfter(nextLook)) {
            nextLook = now.plus(INTERVAL);
            Optional<Blocked> cause =
                    pod.getSpec().getNodeName() == null ? unboundClaim(pod) : kubeletWarning(cluster.eventsAbout(pod));
            findings = cause.map(blocked -> Map.of(id, blocked)).orElse(Map.of());
        }
        return findings.containsKey(id) ? findings : Map.of();
    }

    private static boolean isUnexplained(Pod pod) {
        PodState state = PodStates.of(pod);
        return state instanceof PodState.Starting
                || (state instanceof Blocked blocked && blocked.reason() == WaitReason.VOLUME_NOT_READY);
    }

    private Optional<Blocked> unboundClaim(Pod pod) {
        return pod.getSpec().getVolumes().stream()
                .map(Volume::getPersistentVolumeClaim)
                .filter(Objects::nonNull)
                .flatMap(source -> cluster.get(PersistentVolumeClaim.class, source.getClaimName()).stream())
                .filter(claim -> !"Bound".equals(claim.getStatus().getPhase()))
                .findFirst()
                .map(claim -> {
                    String cause = cluster.eventsAbout(claim).stream()
                            .filter(event -> !"WaitForFirstConsumer".equals(event.getReason()))
                            .max(RELEVANCE)
                            .map(event -> ": " + event.getMessage())
                            .orElse("");
                    return new Blocked(
                            WaitReason.VOLUME_NOT_READY,
                            "the claim " + claim.getMetadata().getName() + " is not bound" + cause);
                });
    }

    /** The latest warning that still stands, among the events of a pod that has a node. */
    static Optional<Blocked> kubeletWarning(List<Event> events) {
        List<String> aboutVolumes = List.of("FailedMount", "FailedAttachVolume");
        return events.stream()
                .filter(event -> "Warning".equals(event.getType()) && !"FailedScheduling".equals(event.getReason()))
                .filter(warning -> events.stream().noneMatch(event -> supersedes(event, warning)))
                // The timeouts that follow a Multi-Attach error only repeat it.
                .max(Comparator.comparing((Event event) -> isClaimInUse(String.valueOf(event.getMessage())))
                        .thenComparing(RELEVANCE))
                .map(event -> new Blocked(
                        aboutVolumes.contains(String.valueOf(event.getReason()))
                                ? WaitReason.VOLUME_NOT_READY
                                : WaitReason.POD_REJECTED,
                        String.valueOf(event.getMessage())));
    }

    /** Whether these words say that a pod on another node has a ReadWriteOnce claim, which its end will mend. */
    static boolean isClaimInUse(String message) {
        return message.contains("Multi-Attach error");
    }

    /** Times are whole seconds. A tie goes to the progress, since a fault that lasts is reported again. */
    private static boolean supersedes(Event event, Event warning) {
        if (!"Normal".equals(event.getType()) || lastSeen(event).compareTo(lastSeen(warning)) < 0) {
            return false;
        }
        return switch (String.valueOf(event.getReason())) {
            case "Scheduled" -> false;
            // It says nothing of the pod's other volumes.
            case "SuccessfulAttachVolume" -> {
                Matcher volume = QUOTED.matcher(String.valueOf(event.getMessage()));
                yield volume.find() && String.valueOf(warning.getMessage()).contains(volume.group());
            }
            default -> true;
        };
    }

    private static String lastSeen(Event event) {
        return Objects.requireNonNullElse(event.getLastTimestamp(), "");
    }

    private static Instant createdAt(Pod pod) {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }
}
