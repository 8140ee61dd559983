package dev.croupier.coordinator;

import java.util.List;
import java.util.Optional;

/**
 * The processes and volumes that a job should have now. Each id is a DNS label of at most 16 characters, such as {@code
 * driver-x7k2p}, and is never used twice within a job.
 *
 * @param driverId still wanted when the job has ended, for its log
 */
public record Wanted(String driverId, List<Volume> volumes, List<Executor> executors) {
    /** A shuffle volume. Its server may be replaced while the volume stays. */
    public record Volume(String id, String serverId) {}

    /**
     * An executor.
     *
     * @param stageId the stage that it was launched for, even once it is reused for another
     * @param volumeId the shuffle volume that it mounts
     */
    public record Executor(String id, int stageId, Optional<String> volumeId) {}
}
