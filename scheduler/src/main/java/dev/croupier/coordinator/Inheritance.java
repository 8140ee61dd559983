package dev.croupier.coordinator;

import dev.croupier.crd.ShuffleJobStatus;
import java.util.List;
import java.util.Optional;

/**
 * What an earlier coordinator has left of a job. It leaves out pods that have ended and whatever is being deleted. What
 * it leaves out is not wanted.
 *
 * @param status as it was last stored: stages keep their ids, and their counts carry on
 * @param driverId the newest, if there are several
 * @param volumes only those that have been placed: a claim that was never bound holds nothing
 */
public record Inheritance(
        Optional<ShuffleJobStatus> status,
        Optional<String> driverId,
        List<Volume> volumes,
        List<Wanted.Executor> executors) {
    public static final Inheritance NONE = new Inheritance(Optional.empty(), Optional.empty(), List.of(), List.of());

    /** A shuffle volume, and its newest server. */
    public record Volume(String id, Optional<String> serverId) {}
}
