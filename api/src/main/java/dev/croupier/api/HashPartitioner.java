package dev.croupier.api;

import dev.croupier.api.internal.Keys;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Partitions keys by a hash of their value, which is the same in every JVM. {@link PairRdd} says what a key's value is. */
public record HashPartitioner(int numPartitions) implements Partitioner {
    public HashPartitioner {
        if (numPartitions < 1) {
            throw new IllegalArgumentException("the number of partitions cannot be " + numPartitions);
        }
    }

    @Override
    public int getPartition(@Nullable Object key) {
        // Text and numbers go where Spark puts them.
        boolean wide = key instanceof Long || key instanceof Double;
        return Math.floorMod(wide ? Objects.hashCode(key) : Keys.hash(key), numPartitions);
    }
}
