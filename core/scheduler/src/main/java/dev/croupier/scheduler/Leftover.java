package dev.croupier.scheduler;

import java.util.Optional;

/**
 * The whole output of an attempt that this scheduler has no record of: a file on a volume, or a result in the driver.
 *
 * @param stamp what {@link Attempt#stamp} was when it was launched
 * @param output absent for a result
 */
public record Leftover(StageKey stage, int partition, String attemptId, String stamp, Optional<MapStatus> output) {
    public static Leftover ofMap(MapStatus status, String stamp) {
        MapOutputId id = status.id();
        return new Leftover(
                StageKey.ofShuffle(id.shuffleId()), id.mapIndex(), id.attemptId(), stamp, Optional.of(status));
    }

    public static Leftover ofResult(String actionId, int partition, String attemptId, String stamp) {
        return new Leftover(StageKey.ofAction(actionId), partition, attemptId, stamp, Optional.empty());
    }

    boolean isOn(String volumeId) {
        return output.filter(status -> status.id().volumeId().equals(volumeId)).isPresent();
    }
}
