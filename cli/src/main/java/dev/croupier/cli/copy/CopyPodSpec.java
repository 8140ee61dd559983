package dev.croupier.cli.copy;

import dev.croupier.cli.cluster.ClusterFault;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pod that a copy goes through. It meets the restricted Pod Security standard. */
final class CopyPodSpec {
    static final String CONTAINER = "cp";
    static final Map<String, String> LABELS = Map.of("croupier.dev/role", "cp");

    /** It lives for as long as a command runs in it, so it ends by itself if this process is killed. */
    private static final String IDLE = """
            trap 'kill $!' TERM
            sleep 120 &
            wait
            while set -- /proc/[0-9]*; [ $# -gt 1 ]; do sleep 1; done
            """;

    private static final Map<String, Quantity> LIMITS =
            Map.of("cpu", new Quantity("1"), "memory", new Quantity("128Mi"));

    private CopyPodSpec() {}

    static Pod of(String name, String image, CopyPod.Settings settings, String claim, boolean readOnly) {
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .withLabels(LABELS)
                .endMetadata()
                .withNewSpec()
                .withRestartPolicy("Never")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(settings.user())
                .withRunAsGroup(settings.group())
                .withFsGroup(settings.group())
                .withFsGroupChangePolicy("OnRootMismatch")
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .addNewVolume()
                .withName("claim")
                .withNewPersistentVolumeClaim(claim, readOnly)
                .endVolume()
                .addNewContainer()
                .withName(CONTAINER)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                // Kubernetes itself would read $$ and $(, and the script has neither.
                .withCommand("sh", "-c", IDLE)
                .withWorkingDir("/claim")
                .addNewVolumeMount()
                .withName("claim")
                .withMountPath("/claim")
                .withReadOnly(readOnly)
                .endVolumeMount()
                .withNewResources()
                .withRequests(Map.of("cpu", new Quantity("100m"), "memory", new Quantity("128Mi")))
                .withLimits(LIMITS)
                .endResources()
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .endContainer()
                .endSpec()
                .build();
    }

    /** Sends the pod to the node where one of {@code others} has the claim, if only one node can. */
    static void place(Pod pod, PersistentVolumeClaim claim, List<Pod> others) {
        String name = claim.getMetadata().getName();
        List<String> modes = claim.getSpec().getAccessModes();
        Optional<Pod> user = others.stream()
                .filter(other -> other.getSpec().getNodeName() != null && !hasEnded(other) && mounts(other, name))
                .findFirst();
        if (user.isEmpty() || modes.contains("ReadWriteMany")) {
            return;
        }
        if (modes.contains("ReadWriteOncePod") && user.get().getMetadata().getDeletionTimestamp() == null) {
            throw ClusterFault.refused("the claim " + name + " is ReadWriteOncePod, and the pod "
                    + user.get().getMetadata().getName() + " has it");
        }
        NodeSelectorRequirement node = new NodeSelectorRequirement(
                "metadata.name", "In", List.of(user.get().getSpec().getNodeName()));
        pod.getSpec().setTolerations(user.get().getSpec().getTolerations());
        pod.getSpec()
                .setAffinity(new AffinityBuilder()
                        .withNewNodeAffinity()
                        .withNewRequiredDuringSchedulingIgnoredDuringExecution()
                        .withNodeSelectorTerms(new NodeSelectorTerm(List.of(), List.of(node)))
                        .endRequiredDuringSchedulingIgnoredDuringExecution()
                        .endNodeAffinity()
                        .build());
    }

    static boolean hasEnded(Pod pod) {
        return pod.getStatus() != null
                && ("Succeeded".equals(pod.getStatus().getPhase())
                        || "Failed".equals(pod.getStatus().getPhase()));
    }

    private static boolean mounts(Pod pod, String claim) {
        return pod.getSpec().getVolumes().stream()
                .anyMatch(volume -> volume.getPersistentVolumeClaim() != null
                        && claim.equals(volume.getPersistentVolumeClaim().getClaimName()));
    }
}
