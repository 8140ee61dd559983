package dev.croupier.coordinator;

import dev.croupier.crd.ShuffleJobStatus;

/**
 * A job at one moment.
 *
 * @param status without what only the operator knows: the image, the driver's pod and the generations
 */
public record Snapshot(ShuffleJobStatus status, Wanted wanted) {}
