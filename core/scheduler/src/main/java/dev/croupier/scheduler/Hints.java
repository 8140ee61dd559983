package dev.croupier.scheduler;

import java.util.List;

/**
 * What an engine knows of a dataset's input. It decides where and in which pods tasks run, and never what they compute.
 *
 * @param storageBytes about what it reads from storage, decoded
 * @param preferredVolumes for each partition the shuffle volume that has most of its input, or "". It may be empty.
 */
public record Hints(long storageBytes, List<String> preferredVolumes) {
    public static final Hints NONE = new Hints(0, List.of());
}
