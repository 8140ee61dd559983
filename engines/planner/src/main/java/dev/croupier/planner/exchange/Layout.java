package dev.croupier.planner.exchange;

import dev.croupier.planner.task.ShufflePartitionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which buckets each partition holds: a run of neighbours.
 *
 * @param ends the bucket after the last of each partition
 */
record Layout(List<Integer> ends) {
    /** A partition for each bucket. */
    static Layout of(int buckets) {
        return new Layout(IntStream.rangeClosed(1, buckets).boxed().toList());
    }

    /** As many partitions as buckets of these sizes call for, of about one size. */
    static Layout merging(List<Long> bucketBytes, Sizing sizing) {
        int buckets = bucketBytes.size();
        long remaining = bucketBytes.stream().mapToLong(Long::longValue).sum();
        int wanted = sizing.partitions(remaining);
        if (!sizing.policy().makes(Choice.MERGE_BUCKETS, wanted < buckets)) {
            return of(buckets);
        }
        List<Integer> ends = new ArrayList<>();
        int next = 0;
        for (int left = Math.max(1, Math.min(wanted, buckets - 1)); next < buckets; left--) {
            long share = remaining / left;
            do {
                share -= bucketBytes.get(next);
                remaining -= bucketBytes.get(next++);
            } while (next < buckets && (left == 1 || bucketBytes.get(next) / 2 <= share));
            ends.add(next);
        }
        return new Layout(List.copyOf(ends));
    }

    int buckets() {
        return ends.get(ends.size() - 1);
    }

    int partitions() {
        return ends.size();
    }

    /** What to tell the user of it. */
    List<String> choices() {
        return partitions() == buckets()
                ? List.of()
                : List.of("merges %d buckets into %d".formatted(buckets(), partitions()));
    }

    List<ShufflePartitionSpec> specs() {
        return IntStream.range(0, ends.size())
                .mapToObj(partition ->
                        ShufflePartitionSpec.of(partition == 0 ? 0 : ends.get(partition - 1), ends.get(partition)))
                .toList();
    }
}
