package dev.croupier.operator;

import dev.croupier.coordinator.Launcher;
import dev.croupier.coordinator.PodState;
import dev.croupier.coordinator.PodState.Blocked;
import dev.croupier.coordinator.Wanted;
import dev.croupier.crd.JobVolume;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.Image;
import dev.croupier.operator.pods.InvalidJobException;
import dev.croupier.operator.pods.JobPods;
import dev.croupier.operator.pods.Placement;
import dev.croupier.operator.pods.PodStates;
import dev.croupier.protocol.Address;
import dev.croupier.status.WaitReason;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one job's processes as pods, with the Secret and the claims that they need. */
final class PodLauncher {
    /** Creating a thousand pods takes a while. The next pass carries on, after the status has had its turn. */
    private static final Duration CREATION_TIME_PER_PASS = Duration.ofSeconds(2);

    private record Recipe(Optional<String> volumeId, Supplier<Pod> pod) {}

    private final JobCluster cluster;
    private final Children children;
    private final Secret token;
    private final Image image;
    private final Address coordinator;
    private final Creator creator;
    private final StallDetector stalls;

    /** Null until the job's own claims exist, since they decide where its pods may go. */
    private @Nullable JobPods builder;

    PodLauncher(JobCluster cluster, String token, Image image, Address coordinator) {
        this.cluster = cluster;
        this.children = cluster.children();
        this.token = children.secret(token);
        this.image = image;
        this.coordinator = coordinator;
        this.creator = new Creator(cluster::create);
        this.stalls = new StallDetector(cluster);
    }

    /** The launcher for one pass, in which the informers hold these of the job's children. */
    Launcher seeing(List<Pod> pods, List<PersistentVolumeClaim> claims) {
        return wanted -> converge(wanted, pods, claims);
    }

    private Map<String, PodState> converge(Wanted wanted, List<Pod> pods, List<PersistentVolumeClaim> claims) {
        Instant now = Instant.now();
        Optional<Blocked> obstacle = prepare().or(() -> creator.create(token, now));
        if (obstacle.isPresent()) {
            return Map.of(wanted.driverId(), obstacle.get());
        }
        Map<String, Recipe> recipes = recipes(wanted, Objects.requireNonNull(builder));
        Map<String, PodState> states = new HashMap<>();
        for (Pod pod : pods) {
            states.put(Children.idOf(pod), PodStates.of(pod));
            if (!recipes.containsKey(Children.idOf(pod))) {
                cluster.delete(pod);
            }
        }
        List<String> volumeIds =
                wanted.volumes().stream().map(Wanted.Volume::id).toList();
        claims.stream()
                .filter(claim -> !volumeIds.contains(Children.idOf(claim)))
                .forEach(cluster::delete);
        recipes.forEach((id, recipe) -> states.computeIfAbsent(id, absent -> start(id, recipe, now)));
        states.putAll(stalls.explain(pods, now));
        return states;
    }

    /**
     * The wanted pods by id, in the order to create them. A volume's first executor places it on a node that has room
     * for one, and its server comes before the other executors can fill that node.
     */
    private static Map<String, Recipe> recipes(Wanted wanted, JobPods builder) {
        Map<String, Recipe> executors = new LinkedHashMap<>();
        Map<String, String> firstExecutors = new HashMap<>();
        for (Wanted.Executor executor : wanted.executors()) {
            executors.put(executor.id(), new Recipe(executor.volumeId(), () -> builder.executor(executor)));
            executor.volumeId().ifPresent(volumeId -> firstExecutors.putIfAbsent(volumeId, executor.id()));
        }
        Map<String, Recipe> recipes = new LinkedHashMap<>();
        recipes.put(wanted.driverId(), new Recipe(Optional.empty(), () -> builder.driver(wanted.driverId())));
        for (Wanted.Volume volume : wanted.volumes()) {
            Optional.ofNullable(firstExecutors.get(volume.id())).ifPresent(id -> recipes.put(id, executors.get(id)));
            recipes.put(volume.serverId(), new Recipe(Optional.of(volume.id()), () -> builder.server(volume)));
        }
        recipes.putAll(executors);
        return recipes;
    }

    /** Creates a pod that the informer does not hold, unless that was done before. */
    private PodState start(String id, Recipe recipe, Instant passStart) {
        if (creator.hasCreated(id)) {
            // Only the API server can tell a pod that is too new for the informer from one that is gone.
            return cluster.get(Pod.class, children.name(id)).map(PodStates::of).orElse(PodStates.DELETED);
        }
        Instant now = Instant.now();
        if (now.isAfter(passStart.plus(CREATION_TIME_PER_PASS))) {
            return new PodState.Starting();
        }
        Optional<Blocked> obstacle = recipe.volumeId()
                .flatMap(volumeId -> creator.create(children.shuffleClaim(volumeId), now))
                .or(() -> creator.create(recipe.pod().get(), now));
        return obstacle.isPresent() ? obstacle.get() : new PodState.Starting();
    }

    /** Settles the job's placement, or says which claim it waits for. */
    private Optional<Blocked> prepare() {
        if (builder != null) {
            return Optional.empty();
        }
        List<String> singleNodeClaims = new ArrayList<>();
        List<String> names = children.job().getSpec().volumesOrEmpty().stream()
                .map(JobVolume::claimName)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        for (String name : names) {
            Optional<PersistentVolumeClaim> claim = cluster.get(PersistentVolumeClaim.class, name);
            if (claim.isEmpty()) {
                return Optional.of(
                        new Blocked(WaitReason.VOLUME_NOT_READY, "persistentvolumeclaim \"" + name + "\" not found"));
            }
            List<String> modes = claim.get().getSpec().getAccessModes();
            if (modes.contains("ReadWriteOncePod")) {
                throw new InvalidJobException(
                        "the claim " + name + " is ReadWriteOncePod, but the driver and the executors all mount it");
            }
            if (modes.contains("ReadWriteOnce") && !modes.contains("ReadWriteMany")) {
                singleNodeClaims.add(name);
            }
        }
        builder = new JobPods(
                children, image, coordinator, singleNodeClaims.isEmpty() ? Placement.ANY_NODE : Placement.ONE_NODE);
        if (!singleNodeClaims.isEmpty()) {
            cluster.announce(
                    "SingleNode",
                    "All pods run on one node, because the claim " + singleNodeClaims.get(0)
                            + " is ReadWriteOnce. Use a ReadWriteMany claim or S3 to spread the job.");
        }
        return Optional.empty();
    }
}
