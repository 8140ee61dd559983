package dev.croupier.scheduler;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One try at one task.
 *
 * @param task its index within the stage
 * @param inputs what it reads, as it was at launch
 */
public record Attempt(
        String id,
        int stageId,
        int task,
        int partition,
        String executorId,
        List<ShuffleVersion> inputs,
        Target target,
        Instant launchTime) {

    /** Where an attempt's output goes. */
    public sealed interface Target {}

    public record ToShuffle(ShuffleSpec shuffle, String volumeId) implements Target {}

    public record ToDriver(String actionId) implements Target {}

    /** Stands for the versions that it reads. Its output counts only while a new attempt would get the same. */
    public String inputVersion() {
        return inputVersion(inputs);
    }

    static String inputVersion(List<ShuffleVersion> inputs) {
        return Hashes.hex(inputs.stream().map(ShuffleVersion::version), 16);
    }

    /** What it writes, if it is a map. */
    public Optional<MapOutputId> output() {
        return target instanceof ToShuffle map
                ? Optional.of(new MapOutputId(map.shuffle().id(), partition, id, map.volumeId()))
                : Optional.empty();
    }
}
