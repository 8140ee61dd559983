package dev.croupier.operator.pods;

import dev.croupier.crd.JobVolume;
import dev.croupier.crd.ShuffleJobSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Gathers one pod's volumes. Each method adds some, and returns where the process finds them. */
final class Mounts {
    private final List<Volume> volumes = new ArrayList<>();
    private final List<VolumeMount> mounts = new ArrayList<>();

    Mounts() {
        // The root is read-only, and native libraries unpack themselves here.
        emptyDir("tmp");
    }

    Path scratch() {
        return emptyDir("scratch");
    }

    Path shuffle(String claimName) {
        return mountAtRoot(new VolumeBuilder()
                .withName("shuffle")
                .withNewPersistentVolumeClaim(claimName, false)
                .build());
    }

    /** What the job does not write is read-only, or the kubelet would give every file on it to the pod's fsGroup. */
    Map<String, Path> jobVolumes(ShuffleJobSpec spec) {
        List<JobVolume> jobVolumes = spec.volumesOrEmpty();
        Set<String> written = WrittenVolumes.of(spec);
        Map<String, Path> folders = new LinkedHashMap<>();
        for (int index = 0; index < jobVolumes.size(); index++) {
            JobVolume volume = jobVolumes.get(index);
            // A kubelet can wait for ever on a claim that is two volumes of one pod.
            int first = volume.claimName() == null ? index : firstUse(volume.claimName(), jobVolumes);
            String name = "volume-" + first;
            if (first == index) {
                volumes.add(source(volume, jobVolumes, written).withName(name).build());
            }
            String folder = "/volumes/" + volume.name();
            mounts.add(new VolumeMountBuilder()
                    .withName(name)
                    .withMountPath(folder)
                    .withSubPath(volume.subPath())
                    .withReadOnly(!written.contains(volume.name()))
                    .build());
            folders.put(Objects.requireNonNull(volume.name()), Path.of(folder));
        }
        return folders;
    }

    List<Volume> volumes() {
        return volumes;
    }

    List<VolumeMount> mounts() {
        return mounts;
    }

    private static int firstUse(String claimName, List<JobVolume> all) {
        return IntStream.range(0, all.size())
                .filter(index -> claimName.equals(all.get(index).claimName()))
                .findFirst()
                .orElseThrow();
    }

    private static VolumeBuilder source(JobVolume volume, List<JobVolume> all, Set<String> written) {
        String claimName = volume.claimName();
        if (claimName != null) {
            boolean onlyRead = all.stream()
                    .filter(use -> claimName.equals(use.claimName()))
                    .noneMatch(use -> written.contains(use.name()));
            return new VolumeBuilder().withNewPersistentVolumeClaim(claimName, onlyRead);
        }
        return volume.configMap() != null
                ? new VolumeBuilder()
                        .withNewConfigMap()
                        .withName(volume.configMap())
                        .endConfigMap()
                : new VolumeBuilder()
                        .withNewSecret()
                        .withSecretName(volume.secret())
                        .endSecret();
    }

    private Path emptyDir(String name) {
        return mountAtRoot(new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .endEmptyDir()
                .build());
    }

    private Path mountAtRoot(Volume volume) {
        String folder = "/" + volume.getName();
        volumes.add(volume);
        mounts.add(new VolumeMountBuilder()
                .withName(volume.getName())
                .withMountPath(folder)
                .build());
        return Path.of(folder);
    }
}
