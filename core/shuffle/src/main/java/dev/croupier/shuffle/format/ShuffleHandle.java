package dev.croupier.shuffle.format;

import dev.croupier.proto.ShuffleDescriptor;
import java.io.Serializable;

/** Names a shuffle within a job, and gives its shape. */
public record ShuffleHandle(String id, int maps, int buckets) implements Serializable {
    public static ShuffleHandle of(ShuffleDescriptor descriptor) {
        return new ShuffleHandle(descriptor.getId(), descriptor.getMaps(), descriptor.getBuckets());
    }

    public ShuffleDescriptor descriptor() {
        return ShuffleDescriptor.newBuilder()
                .setId(id)
                .setMaps(maps)
                .setBuckets(buckets)
                .build();
    }
}
