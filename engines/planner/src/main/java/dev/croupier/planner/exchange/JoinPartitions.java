package dev.croupier.planner.exchange;

import dev.croupier.planner.task.ShufflePartitionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The tasks of a join whose sides are shuffled into the same buckets. Small buckets share a task. A hot bucket has several:
 * each takes what some maps wrote of one side, and all of the other side.
 */
final class JoinPartitions {
    /** How much larger than usual a hot bucket is. */
    private static final double HOT = 1.5;

    private final List<QueryStage> sides;
    private final List<List<Long>> bytes;
    private final IntPredicate mayRepeat;
    private final Sizing sizing;
    private final long usualBytes;
    private final Layout layout;
    private final List<List<ShufflePartitionSpec>> specs = List.of(new ArrayList<>(), new ArrayList<>());
    private int hotBuckets;
    private int hotTasks;

    /** @param mayRepeat whether several tasks may see the same rows of a side */
    JoinPartitions(List<QueryStage> sides, IntPredicate mayRepeat, Sizing sizing) {
        this.sides = sides;
        this.bytes = sides.stream().map(QueryStage::bucketBytes).toList();
        this.mayRepeat = mayRepeat;
        this.sizing = sizing;
        List<Long> together = IntStream.range(0, sides.get(0).buckets())
                .mapToObj(this::together)
                .toList();
        this.usualBytes = usual(together, sizing);
        this.layout = Layout.merging(together, sizing);
        layout.specs().forEach(this::add);
    }

    /** Whether a bucket of one side is hot, taken by itself. */
    static boolean isSkewed(QueryStage side, Sizing sizing) {
        List<Long> bucketBytes = side.bucketBytes();
        long usual = usual(bucketBytes, sizing);
        return sizing.policy()
                .makes(Choice.SPLIT_HOT_BUCKETS, bucketBytes.stream().anyMatch(bytes -> bytes > 2 * HOT * usual));
    }

    List<ShufflePartitionSpec> specs(int side) {
        return List.copyOf(specs.get(side));
    }

    /** Where the keys are, unless one is in several partitions. */
    Optional<Layout> layout() {
        return hotBuckets == 0 ? Optional.of(layout) : Optional.empty();
    }

    List<String> choices() {
        List<String> choices = new ArrayList<>(layout.choices());
        if (hotBuckets > 0) {
            choices.add("splits %d hot %s over %d tasks"
                    .formatted(hotBuckets, hotBuckets == 1 ? "bucket" : "buckets", hotTasks));
        }
        return choices;
    }

    /** The median, but never so little that the slices of hot buckets would be tiny or countless. */
    private static long usual(List<Long> bucketBytes, Sizing sizing) {
        List<Long> sorted = bucketBytes.stream().sorted().toList();
        long mean = sorted.stream().mapToLong(Long::longValue).sum() / sorted.size();
        return Math.max(
                Math.max(sorted.get((sorted.size() - 1) / 2), mean / 2),
                sizing.policy().smallestPartitionBytes());
    }

    private void add(ShufflePartitionSpec run) {
        int from = run.from();
        for (int bucket = from; bucket < run.to(); bucket++) {
            Optional<Integer> side = sideToSplit(bucket);
            if (side.isPresent()) {
                addWhole(from, bucket);
                addSplit(bucket, side.get());
                from = bucket + 1;
            }
        }
        addWhole(from, run.to());
    }

    private Optional<Integer> sideToSplit(int bucket) {
        int larger = bytes.get(0).get(bucket) >= bytes.get(1).get(bucket) ? 0 : 1;
        return mayRepeat.test(1 - larger)
                        && sides.get(larger).maps() > 1
                        && sizing.policy().makes(Choice.SPLIT_HOT_BUCKETS, together(bucket) > HOT * usualBytes)
                ? Optional.of(larger)
                : Optional.empty();
    }

    private void addWhole(int from, int to) {
        if (from < to) {
            specs.forEach(side -> side.add(ShufflePartitionSpec.of(from, to)));
        }
    }

    private void addSplit(int bucket, int side) {
        long wanted = Math.max(2, Math.round((double) bytes.get(side).get(bucket) / usualBytes));
        int slices = (int) Math.min(wanted, sides.get(side).maps());
        ShufflePartitionSpec whole = ShufflePartitionSpec.of(bucket, bucket + 1);
        for (int slice = 0; slice < slices; slice++) {
            specs.get(side).add(whole.sliced(slice, slices));
            specs.get(1 - side).add(whole);
        }
        hotBuckets++;
        hotTasks += slices;
    }

    private long together(int bucket) {
        return (long) ((double) bytes.get(0).get(bucket) + bytes.get(1).get(bucket));
    }
}
