package dev.croupier.scheduler;

import java.util.Optional;

/**
 * The whole output of an attempt that this scheduler has no record of: a file on a volume, or a result in the driver.
 *
 * @param inputVersion what {@link Attempt#inputVersion} was when it was launched
 * @param output absent for a result
 */
public record Leftover(
        StageKey stage, int partition, String attemptId, String inputVersion, Optional<MapStatus> output) {
    public static Leftover ofMap(MapStatus status, String inputVersion) {
        MapOutputId id = status.id();
        return new Leftover(
                StageKey.ofShuffle(id.shuffleId()), id.mapIndex(), id.attemptId(), inputVersion, Optional.of(status));
    }

    public static Leftover ofResult(String actionId, int partition, String attemptId, String inputVersion) {
        return new Leftover(StageKey.ofAction(actionId), partition, attemptId, inputVersion, Optional.empty());
    }

    boolean isOn(String volumeId) {
        return output.filter(status -> status.id().volumeId().equals(volumeId)).isPresent();
    }
}
