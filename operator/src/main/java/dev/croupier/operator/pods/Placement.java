package dev.croupier.operator.pods;

import dev.croupier.crd.AccessMode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pods that share a ReadWriteOnce volume on one node. A volume's own affinity is not enough: a cloud's disk
 * is tied only to a zone. Each pod requires a node that has a pod of its group, and Kubernetes lets the first of a
 * group go anywhere.
 */
public enum Placement {
    /** The job's own claim is ReadWriteOnce. */
    ONE_NODE,
    /** Only its shuffle volumes can bind a pod to a node. */
    ANY_NODE;

    private static final int FULL_WEIGHT = 100;

    /** The user's affinity, with what a pod that mounts {@code volumeId} needs besides. */
    Affinity affinity(Children children, Optional<String> volumeId, @Nullable Affinity users) {
        AffinityBuilder affinity = new AffinityBuilder(users == null ? new Affinity() : users);
        if (this == ONE_NODE) {
            require(affinity, sameNodeAs(children));
        } else if (volumeId.isPresent() && children.job().getSpec().shuffleAccessMode() == AccessMode.READ_WRITE_ONCE) {
            List<String> volume = List.of(volumeId.get());
            require(affinity, sameNodeAs(children, new LabelSelectorRequirement(Labels.VOLUME, "In", volume)));
            // Two volumes on one node would compete for its room, and leave other nodes idle.
            PodAffinityTerm otherVolumes = sameNodeAs(
                    children,
                    new LabelSelectorRequirement(Labels.VOLUME, "Exists", List.of()),
                    new LabelSelectorRequirement(Labels.VOLUME, "NotIn", volume));
            affinity.editOrNewPodAntiAffinity()
                    .addToPreferredDuringSchedulingIgnoredDuringExecution(
                            new WeightedPodAffinityTerm(otherVolumes, FULL_WEIGHT))
                    .endPodAntiAffinity();
        }
        return affinity.build();
    }

    private static void require(AffinityBuilder affinity, PodAffinityTerm term) {
        affinity.editOrNewPodAffinity()
                .addToRequiredDuringSchedulingIgnoredDuringExecution(term)
                .endPodAffinity();
    }

    private static PodAffinityTerm sameNodeAs(Children children, LabelSelectorRequirement... requirements) {
        return new PodAffinityTermBuilder()
                .withTopologyKey("kubernetes.io/hostname")
                .withLabelSelector(new LabelSelectorBuilder()
                        .addToMatchLabels(Labels.JOB_UID, children.uid())
                        .withMatchExpressions(requirements)
                        .build())
                .build();
    }
}
