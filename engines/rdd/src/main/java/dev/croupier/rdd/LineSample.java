package dev.croupier.rdd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** A small part of a dataset that is made line by line from text files: what comes of windows spread evenly over them. */
final class LineSample {
    private static final int WINDOW_BYTES = 2 << 10;

    /** Closer windows would save little over reading everything. */
    private static final int LEAST_STRIDE = 32 * WINDOW_BYTES;

    private LineSample() {}

    /** Empty if the dataset is made in another way, or is too small for so many windows. */
    @SuppressWarnings("unchecked") // The same operators follow one another, on the same type of records.
    static <T> Optional<Node<T>> of(Call call, Node<T> node, int windows) {
        Deque<Node<?>> above = new ArrayDeque<>();
        Node<?> source = node;
        for (; source.operator() instanceof Mapping.EachRecord; source = source.parent()) {
            above.push(source);
        }
        long stride = source.operator() instanceof TextInput.Lines lines ? lines.seekableBytes() / windows : 0;
        if (stride < LEAST_STRIDE) {
            return Optional.empty();
        }
        Node<?> sample = call.narrow(
                (Node<TextSplit>) source.parent(),
                false,
                (splits, partition, task) -> Iterators.flatMap(
                        windows(splits.next(), stride, partition).iterator(), window -> window.lines(task)));
        for (Node<?> next : above) {
            sample = next.over(sample);
        }
        return Optional.of((Node<T>) sample);
    }

    /** Every byte has the same chance, also in a split that is shorter than the stride. */
    private static List<TextSplit> windows(TextSplit split, long stride, int seed) {
        List<TextSplit> windows = new ArrayList<>();
        long start = split.start() - WINDOW_BYTES + 1 + new SplittableRandom(seed).nextLong(stride);
        for (; start < split.end(); start += stride) {
            windows.add(new TextSplit(
                    split.file(), Math.max(start, split.start()), Math.min(start + WINDOW_BYTES, split.end())));
        }
        return windows;
    }
}
