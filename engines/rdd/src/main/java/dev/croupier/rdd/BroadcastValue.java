package dev.croupier.rdd;

import dev.croupier.api.Broadcast;
import dev.croupier.api.Function;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.rdd.records.DriverOnly;
import dev.croupier.rdd.records.Encoded;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A small value rides in the code of each stage that uses it. A large one is a shuffle of one map and one bucket, so
 * that an action carries it once, however many stages it has.
 */
final class BroadcastValue<T> implements Broadcast<T>, Capture.Variable {
    static final int MOST_INLINE_BYTES = 256 << 10;

    private final transient T value;
    private final Shipped shipped;

    BroadcastValue(Call call, T value) {
        this.value = value;
        Encoded encoded = Encoded.ofOne(value, call.job().newCodec());
        if (encoded.compressedBytes() <= MOST_INLINE_BYTES) {
            shipped = new Shipped(task -> encoded.copies(task.codec()).get(), null);
        } else {
            Node<Object> source = call.node(1, List.of(), (partition, inputs, task) -> encoded.values(task.codec()));
            ShuffleDependency shuffle =
                    Stages.shuffle(call, source, 1, (values, buckets, task) -> buckets.add(0, null, values.next()));
            shipped = new Shipped(fetcher(shuffle.handle()), shuffle);
        }
    }

    @Override
    public T value() {
        return value;
    }

    @Override
    public Capture capture() {
        return shipped;
    }

    private static Function<Task, Object> fetcher(ShuffleHandle shuffle) {
        return task ->
                Buckets.fetch(shuffle, 0, task).decode(task.codec()::value).next();
    }

    /** An executor decodes a stage's code once, so its tasks share this, and with it the value. */
    static final class Shipped implements Capture {
        private final Function<Task, Object> reader;
        private final transient @Nullable ShuffleDependency shuffle;
        private transient @Nullable Received received;

        private Shipped(Function<Task, Object> reader, @Nullable ShuffleDependency shuffle) {
            this.reader = reader;
            this.shuffle = shuffle;
        }

        /** In the driver, what a stage that uses the value must depend on. */
        Optional<ShuffleDependency> shuffle() {
            return Optional.ofNullable(shuffle);
        }

        @Override
        public synchronized Object bind(Task task) {
            if (received == null) {
                received = new Received(Calls.apply(reader, task));
            }
            return received;
        }
    }

    private record Received(Object value) implements Broadcast<Object>, DriverOnly {}
}
