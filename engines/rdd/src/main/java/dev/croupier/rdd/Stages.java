package dev.croupier.rdd;

import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.MapCode;
import dev.croupier.lineage.NarrowDependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.TaskContext;
import dev.croupier.rdd.records.JavaBytes;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a stage: makes its task code, and the dataset that the scheduler is shown for it. */
final class Stages {
    /** Writes the records of a map task to buckets. */
    interface BucketWriter<T> extends Serializable {
        void write(Iterator<T> records, Buckets buckets, Task task);
    }

    /** A dataset with the shuffles that only its stage's code reads: large broadcasts, and tallies. */
    record Root(String name, String callSite, int partitions, List<Dependency> dependencies) implements Dataset {
        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    private Stages() {}

    static <T> ShuffleDependency shuffle(Call call, Node<T> parent, int count, BucketWriter<T> bucketWriter) {
        OperatorChain<T> pipeline = new OperatorChain<>(parent, call);
        List<Capture> captures = capturesOf(pipeline, bucketWriter);
        boolean tallies = captures.stream().anyMatch(Accumulators.Counted.class::isInstance);
        List<Dependency> broadcasts = broadcastsAmong(captures);
        Dataset root = broadcasts.isEmpty()
                ? parent
                : new Root(
                        parent.name(),
                        parent.callSite(),
                        parent.partitions(),
                        Stream.concat(parent.dependencies().stream(), broadcasts.stream())
                                .toList());
        ShuffleDependency shuffle = new ShuffleDependency(
                root,
                tallies ? count + 1 : count,
                new MapTask<>(call.job().jars(), call.job().nextDatasetNumber(), pipeline, bucketWriter, count));
        if (tallies) {
            call.job().accumulators().expect(shuffle.handle());
        }
        return shuffle;
    }

    /** The dataset of an action's result stage, which is named after the action. */
    static Dataset result(
            Call call, Node<?> last, OperatorChain<?> pipeline, Task.Body<?, ?> body, List<ShuffleDependency> tallied) {
        List<Dependency> dependencies = new ArrayList<>(List.of(new NarrowDependency(last)));
        dependencies.addAll(broadcastsAmong(capturesOf(pipeline, body)));
        dependencies.addAll(tallied);
        return new Root(call.method(), call.site(), last.partitions(), dependencies);
    }

    /** What the maps of a shuffle added to accumulators. */
    static Map<Integer, Long> fetchTally(ShuffleHandle shuffle, Task task) {
        Map<Integer, Long> tally = new TreeMap<>();
        Buckets.fetch(shuffle, shuffle.buckets() - 1, task)
                .decode(task.codec()::<Integer, Long>pair)
                .forEachRemaining(added -> tally.merge(added.key(), added.value(), Long::sum));
        return tally;
    }

    private static List<Capture> capturesOf(Serializable... code) {
        List<Object> found = new ArrayList<>();
        // Arrays of bytes are set aside only so that they are not copied.
        Calls.unchecked(() -> JavaBytes.write(code, part -> part instanceof Capture || part instanceof byte[], found));
        return found.stream()
                .filter(Capture.class::isInstance)
                .map(Capture.class::cast)
                .toList();
    }

    private static List<Dependency> broadcastsAmong(List<Capture> captures) {
        return captures.stream()
                .flatMap(capture -> capture instanceof BroadcastValue.Shipped shipped
                        ? shipped.shuffle().stream()
                        : Stream.<Dependency>empty())
                .map(Dependency.class::cast)
                .toList();
    }

    /**
     * The jars and the number are here only for the shuffle's fingerprint. The number keeps apart two shuffles that were
     * asked for alike: a function may give other records each time, and its accumulators count each time.
     */
    private record MapTask<T>(
            String jars, int number, OperatorChain<T> pipeline, BucketWriter<T> bucketWriter, int tallyBucket)
            implements MapCode {
        @Override
        public void run(TaskContext context, ShuffleWriter writer) throws IOException {
            Task.run(context, task -> {
                Buckets buckets = new Buckets(tallyBucket + 1, task);
                bucketWriter.write(pipeline.compute(task), buckets, task);
                task.tally().forEach((accumulator, amount) -> buckets.add(tallyBucket, accumulator, amount));
                buckets.writeTo(writer);
                return buckets;
            });
        }
    }
}
