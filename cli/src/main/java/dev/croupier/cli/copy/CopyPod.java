package dev.croupier.cli.copy;

import dev.croupier.cli.cluster.Cluster;
import dev.croupier.cli.cluster.ClusterFault;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pod that mounts a claim for one copy, and is removed when this is closed. */
public final class CopyPod implements Shell, AutoCloseable {
    /** The user and group of a job's pods. */
    public static final long JOBS_USER = 65532;

    private static final String PREFIX = "croupier-cp";
    private static final String PUBLIC_IMAGE = "busybox:1.37";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration USUAL_START = Duration.ofSeconds(10);
    private static final Set<String> HOPELESS =
            Set.of("ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError");

    private final Cluster cluster;
    private final KubernetesClient client;
    private final Settings settings;
    private final PrintStream err;
    private final String name = Cluster.freshName(PREFIX);
    private boolean requested;
    private volatile boolean aborted;
    private volatile @Nullable Exec running;

    /** What the user chose. */
    public record Settings(@Nullable String image, long user, long group) {}

    public CopyPod(Cluster cluster, Settings settings, PrintStream err) {
        this.cluster = cluster;
        this.client = cluster.client();
        this.settings = settings;
        this.err = err;
    }

    /** Creates the pod, and waits until it runs. */
    public void start(String claimName, boolean readOnly) throws IOException, InterruptedException {
        PersistentVolumeClaim claim =
                client.persistentVolumeClaims().withName(claimName).get();
        if (claim == null) {
            throw ClusterFault.refused("there is no claim " + claimName + " in the namespace " + cluster.namespace());
        }
        List<Pod> others = client.pods().list().getItems();
        others.stream()
                .filter(CopyPod::isLeftOver)
                .forEach(pod -> client.resource(pod).delete());
        Pod pod = CopyPodSpec.of(name, image(), settings, claimName, readOnly);
        CopyPodSpec.place(pod, claim, others);
        requested = true;
        try {
            client.pods().resource(pod).create();
        } catch (KubernetesClientException e) {
            // The client repeats a create whose answer was lost, and then meets its own pod.
            if (e.getCode() != 409 || client.pods().withName(name).get() == null) {
                throw e;
            }
        }
        awaitRunning();
    }

    @Override
    public Shell.Command exec(List<String> words) throws IOException, InterruptedException {
        Exec exec = new Exec(cluster, name, CopyPodSpec.CONTAINER, words);
        running = exec;
        if (aborted) {
            exec.close();
        }
        return exec;
    }

    /** Makes whatever waits on the pod fail. Any thread may call it. */
    public void abort() {
        aborted = true;
        Optional.ofNullable(running).ifPresent(Exec::close);
    }

    @Override
    public void close() {
        try {
            if (requested) {
                client.pods().withName(name).delete();
            }
        } catch (KubernetesClientException e) {
            err.println("Warning: the pod " + name + " is left, and will stop by itself: "
                    + ClusterFault.of(e).getMessage());
        }
    }

    /** That of a command that was killed outright. */
    private static boolean isLeftOver(Pod pod) {
        return CopyPodSpec.hasEnded(pod)
                && pod.getMetadata().getName().startsWith(PREFIX)
                && pod.getMetadata().getLabels().entrySet().containsAll(CopyPodSpec.LABELS.entrySet());
    }

    /**
     * The nodes are known to pull the executor's image. Only the chart's usual namespace is asked for it: a search of
     * all would let any tenant choose what runs on another's claim.
     */
    private String image() {
        if (settings.image() != null) {
            return settings.image();
        }
        try {
            return client.apps().deployments().inNamespace("croupier").list().getItems().stream()
                    .flatMap(operator -> operator.getSpec().getTemplate().getSpec().getContainers().stream())
                    .flatMap(container -> container.getEnv().stream())
                    .filter(variable -> variable.getName().equals("CROUPIER_EXECUTOR_IMAGE"))
                    .map(EnvVar::getValue)
                    .findFirst()
                    .orElse(PUBLIC_IMAGE);
        } catch (KubernetesClientException e) {
            if (e.getCode() != 403) {
                throw e;
            }
            return PUBLIC_IMAGE;
        }
    }

    private void awaitRunning() throws IOException, InterruptedException {
        Instant start = Instant.now();
        String said = "";
        while (!aborted) {
            Pod pod = client.pods().withName(name).get();
            if (pod == null || CopyPodSpec.hasEnded(pod)) {
                throw new IOException("the pod " + name
                        + " stopped before the copy began. Has its image sh and tar? Choose one with --image.");
            }
            Optional<ContainerStatus> container = pod.getStatus().getContainerStatuses().stream()
                    .filter(each -> each.getName().equals(CopyPodSpec.CONTAINER))
                    .findFirst();
            if (container.filter(each -> each.getState().getRunning() != null).isPresent()) {
                return;
            }
            Optional<ContainerStateWaiting> waiting =
                    container.map(each -> each.getState().getWaiting());
            if (waiting.map(ContainerStateWaiting::getReason)
                    .filter(HOPELESS::contains)
                    .isPresent()) {
                throw new IOException("the copy's pod cannot start: "
                        + waiting.get().getMessage() + ". Choose an image with --image.");
            }
            String why = obstacle(pod, waiting);
            Duration waited = Duration.between(start, Instant.now());
            if (waited.compareTo(START_TIMEOUT) > 0) {
                throw new IOException(
                        "the copy's pod did not start in " + START_TIMEOUT.toMinutes() + " minutes: " + why);
            }
            if (waited.compareTo(USUAL_START) > 0 && !why.equals(said)) {
                err.println("Waiting for the pod " + name + ": " + why);
                said = why;
            }
            Thread.sleep(250);
        }
        throw new IOException("the copy was cancelled");
    }

    private static String obstacle(Pod pod, Optional<ContainerStateWaiting> waiting) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals("PodScheduled"))
                .map(PodCondition::getMessage)
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> waiting.map(ContainerStateWaiting::getMessage))
                .or(() -> waiting.map(ContainerStateWaiting::getReason))
                .orElse("it is pending");
    }
}
