package dev.croupier.coordinator.job;

import dev.croupier.crd.DriverSpec;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.proto.JobDescription;
import dev.croupier.protocol.JobIdentity;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What a job is opened with.
 *
 * @param firstUid what its outputs are committed under: its UID, or the one that it had before it was restored
 * @param name what log lines call the job
 * @param startTime the status's start time, and the instant that {@code now()} means: the same at every opening
 * @param hold as in {@link Job#hold}, so that a job that may not run never wants a pod
 */
public record JobDefinition(
        JobIdentity identity,
        String firstUid,
        String name,
        ShuffleJobSpec spec,
        Instant startTime,
        Inheritance inheritance,
        Optional<Hold> hold) {
    /** A new job that may run. */
    public JobDefinition(JobIdentity identity, String name, ShuffleJobSpec spec, Instant startTime) {
        this(identity, identity.uid(), name, spec, startTime, Inheritance.NONE, Optional.empty());
    }

    /** The same at every opening, whatever becomes of {@code executors.max}: plans depend on it, and so fingerprints. */
    int taskSlots() {
        return inheritance
                .status()
                .map(ShuffleJobStatus::taskSlots)
                .orElseGet(() -> spec.maxExecutors() * spec.executorCores());
    }

    JobDescription description(Map<String, Long> tableVersions) {
        return JobDescription.newBuilder()
                .putAllTableVersions(tableVersions)
                .setStartTimeMillis(startTime.toEpochMilli())
                .setTaskSlots(taskSlots())
                .setExecutorCores(spec.executorCores())
                .setExecutorMemoryBytes(spec.executorMemoryBytes())
                .setFirstUid(firstUid)
                .setProgramJson(DriverSpec.of(spec).toJson())
                .build();
    }
}
