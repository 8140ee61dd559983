package dev.croupier.rdd;

import dev.croupier.api.Function;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;

/** Lazy operations on records, any of which may be null. */
final class Iterators {
    private Iterators() {}

    static <T, R> Iterator<R> map(Iterator<T> records, Function<T, R> function) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return records.hasNext();
            }

            @Override
            public R next() {
                return Calls.apply(function, records.next());
            }
        };
    }

    static <T, R> Iterator<R> flatMap(Iterator<T> records, Function<T, Iterator<R>> function) {
        return new Iterator<>() {
            private Iterator<R> current = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!current.hasNext()) {
                    if (!records.hasNext()) {
                        return false;
                    }
                    current = Calls.apply(function, records.next());
                }
                return true;
            }

            @Override
            public R next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return current.next();
            }
        };
    }

    static <T> Iterator<T> filter(Iterator<T> records, Function<T, Boolean> condition) {
        return com.google.common.collect.Iterators.filter(records, record -> Calls.apply(condition, record));
    }

    static <T> Iterator<T> limit(Iterator<T> records, int most) {
        return com.google.common.collect.Iterators.limit(records, Math.max(0, most));
    }

    /** Also runs a function that is mapped over the records. */
    static long count(Iterator<?> records) {
        long count = 0;
        for (; records.hasNext(); records.next()) {
            count++;
        }
        return count;
    }

    static Iterator<Integer> range(int from, int to) {
        return IntStream.range(from, to).iterator();
    }
}
