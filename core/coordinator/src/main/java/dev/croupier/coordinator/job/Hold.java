package dev.croupier.coordinator.job;

/** Why a job is to have no pods for now. */
public sealed interface Hold {
    /** {@code spec.suspend}. The shuffle volumes stay. */
    record Suspended() implements Hold {}

    /**
     * It waits for its turn.
     *
     * @param message for the {@code Running} condition
     * @param keepsVolumes false if its claims are what another job waits for: their outputs are then lost
     */
    record Queued(String message, boolean keepsVolumes) implements Hold {}
}
