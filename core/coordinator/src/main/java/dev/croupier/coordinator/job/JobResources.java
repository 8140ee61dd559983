package dev.croupier.coordinator.job;

import dev.croupier.coordinator.executors.ExecutorPool;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.Pod;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.proto.Failure;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All the pods and volumes of a job. */
record JobResources(Drivers drivers, VolumePool volumes, ExecutorPool executors) {
    Stream<Pod> pods() {
        return Stream.of(Stream.of(drivers.pod()), volumes.pods(), executors.pods())
                .flatMap(pods -> pods);
    }

    void observe(Map<String, PodState> seen, Instant now) {
        executors.observe(seen);
        pods().forEach(pod -> pod.observe(seen.get(pod.id), now));
    }

    Wanted wanted(boolean held) {
        return new Wanted(drivers.pod().id, volumes.wanted(), executors.wanted(), held);
    }

    /** Why the job cannot go on, if pods of some kind have been lost too often. */
    Optional<Failure> failure() {
        return drivers.failure().or(volumes::failure).or(executors::failure);
    }
}
