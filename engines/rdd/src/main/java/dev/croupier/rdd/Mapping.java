package dev.croupier.rdd;

import com.google.common.collect.AbstractIterator;
import dev.croupier.api.Function;
import dev.croupier.api.Function2;
import dev.croupier.api.Pair;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The transformations that work on one partition at a time. */
final class Mapping {
    /** An operator that makes its records from each of its parent's by itself, and so can be given only some. */
    interface EachRecord<R> extends Operator<R> {}

    private Mapping() {}

    static <T, R> Node<R> map(Call call, Node<T> parent, boolean keepsPartitioner, Function<T, R> function) {
        Closure<Function<T, R>> closure = call.closure(function);
        return call.child(parent, keepsPartitioner, (EachRecord<R>)
                (partition, inputs, task) -> Iterators.map(inputs.records(0, partition), closure.open(task)));
    }

    static <T, R> Node<R> flatMap(
            Call call, Node<T> parent, boolean keepsPartitioner, Function<T, Iterator<R>> function) {
        String place = call.toString();
        Closure<Function<T, Iterator<R>>> closure = call.closure(record -> Calls.given(function.call(record), place));
        return call.child(parent, keepsPartitioner, (EachRecord<R>)
                (partition, inputs, task) -> Iterators.flatMap(inputs.records(0, partition), closure.open(task)));
    }

    static <T> Node<T> filter(Call call, Node<T> parent, Function<T, Boolean> condition) {
        Closure<Function<T, Boolean>> closure = call.closure(condition);
        return call.child(parent, true, (EachRecord<T>)
                (partition, inputs, task) -> Iterators.filter(inputs.records(0, partition), closure.open(task)));
    }

    static <T, R> Node<R> mapPartitions(
            Call call,
            Node<T> parent,
            boolean keepsPartitioner,
            Function2<Integer, Iterator<T>, Iterator<R>> function) {
        String place = call.toString();
        Closure<Function2<Integer, Iterator<T>, Iterator<R>>> closure = call.closure(function);
        return call.narrow(
                parent,
                keepsPartitioner,
                (records, partition, task) -> Calls.given(Calls.apply(closure.open(task), partition, records), place));
    }

    static <T> Node<T> sample(Call call, Node<T> parent, boolean withReplacement, double fraction, long seed) {
        if (!(fraction >= 0 && fraction <= (withReplacement ? Integer.MAX_VALUE : 1))) {
            throw call.refused("the fraction cannot be " + fraction);
        }
        return call.narrow(parent, true, (records, partition, task) -> {
            SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + partition).split();
            return withReplacement
                    ? Iterators.flatMap(
                            records,
                            record -> Collections.nCopies(poisson(fraction, random), record)
                                    .iterator())
                    : Iterators.filter(records, record -> random.nextDouble() < fraction);
        });
    }

    static <T> Node<Pair<T, Long>> zipWithIndex(Call call, Node<T> parent) {
        if (parent.partitions() == 1) {
            return call.narrow(parent, false, (records, partition, task) -> numbered(records, 0, count -> {}));
        }
        long[] starts = new long[parent.partitions() + 1];
        List<Long> counts = Runs.survey(call, parent, (records, task) -> Iterators.count(records));
        for (int i = 0; i < counts.size(); i++) {
            starts[i + 1] = starts[i] + counts.get(i);
        }
        String place = call.toString();
        return call.narrow(
                parent,
                false,
                (records, partition, task) -> numbered(records, starts[partition], end -> {
                    if (end != starts[partition + 1]) {
                        throw new JobFailure(
                                FailureReason.PROGRAM_FAILED,
                                place + ": partition " + partition
                                        + " has another length each time it is computed, so indexes"
                                        + " would be repeated or left out. Call cache() before zipWithIndex");
                    }
                }));
    }

    private static <T> Iterator<Pair<T, Long>> numbered(Iterator<T> records, long first, LongConsumer atEnd) {
        return new AbstractIterator<>() {
            private long index = first;

            @Override
            protected @Nullable Pair<T, Long> computeNext() {
                if (records.hasNext()) {
                    return Pair.of(records.next(), index++);
                }
                atEnd.accept(index);
                return endOfData();
            }
        };
    }

    /** How many arrivals, at one per unit of time on average, come before the time {@code mean}. */
    private static int poisson(double mean, SplittableRandom random) {
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
