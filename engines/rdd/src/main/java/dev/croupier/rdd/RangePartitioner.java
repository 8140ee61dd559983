package dev.croupier.rdd;

import dev.croupier.api.Partitioner;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Encoded;
import dev.croupier.rdd.spill.KeyOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assigns keys to ranges. Only a partitioner's own copies assign them as it does, so it equals only itself. */
final class RangePartitioner implements Partitioner {
    private final int partitions;

    /** Encoded, since keys need not be {@code Serializable}. */
    private final Encoded encodedBounds;

    private final KeyOrder order;
    private transient volatile KeyOrder.@Nullable Bounds bounds;

    /** Takes the last key of each range, in order. */
    RangePartitioner(int partitions, Encoded bounds, KeyOrder order) {
        this.partitions = partitions;
        this.encodedBounds = bounds;
        this.order = order;
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(@Nullable Object key) {
        KeyOrder.Bounds decoded = bounds;
        if (decoded == null) {
            List<Object> keys = new ArrayList<>();
            encodedBounds
                    .values(new Codec(Thread.currentThread().getContextClassLoader()))
                    .forEachRemaining(keys::add);
            decoded = order.bounds(keys);
            bounds = decoded;
        }
        return decoded.countBelow(key);
    }
}
