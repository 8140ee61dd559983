package dev.croupier.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Assigns keys to partitions. Datasets whose partitioners are {@code equals} are joined and grouped with no shuffle.
 *
 * <p>Equal keys must get the same answer in every JVM. The {@code hashCode} of an enum or an array does not give that,
 * and {@link HashPartitioner} does.
 */
public interface Partitioner extends Serializable {
    int numPartitions();

    /** From 0 up to, and not including, {@link #numPartitions}. */
    int getPartition(@Nullable Object key);
}
