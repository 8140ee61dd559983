package dev.croupier.benchmarks.differential;

import dev.croupier.api.Partitioner;

/** A user's own partitioner, which keeps three neighbouring numbers together. */
record Thirds(int numPartitions) implements Partitioner {
    @Override
    public int getPartition(Object key) {
        return key == null ? 0 : Math.floorMod((Integer) key / 3, numPartitions);
    }
}
