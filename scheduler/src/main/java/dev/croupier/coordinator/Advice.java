package dev.croupier.coordinator;

import dev.croupier.crd.Quantities;
import dev.croupier.crd.ShuffleJobSpec;

/** Ends the message about a shortage with the setting to change. */
record Advice(ShuffleJobSpec spec) {
    String executorMemory(String message) {
        return message + "; raise executors.memory (now " + Quantities.spell(spec.executorMemoryBytes())
                + ") or use more partitions";
    }

    String driverMemory(String message) {
        return message + "; raise driver.memory (now " + Quantities.spell(spec.driverMemoryBytes()) + ")";
    }

    String disk(String message) {
        return message + "; if that is a shuffle volume, raise shuffle.size (now "
                + Quantities.spell(spec.shuffleVolumeBytes()) + ") or shuffle.volumes";
    }
}
