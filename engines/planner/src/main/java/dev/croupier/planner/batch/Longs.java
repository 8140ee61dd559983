package dev.croupier.planner.batch;

import java.util.Arrays;

/** A growing array that holds one long for each row of a column. */
final class Longs {
    long[] values = new long[0];
    int size;

    /** Adds so many places, whose contents are undefined, and returns the first. It may replace {@link #values}. */
    int grow(int count) {
        int first = size;
        size = Math.addExact(size, count);
        if (size > values.length) {
            values = Arrays.copyOf(values, Math.max(size, values.length + values.length / 2));
        }
        return first;
    }

    void addZeros(int count) {
        int first = grow(count);
        Arrays.fill(values, first, size, 0);
    }

    /** Moves each value to the place that is given for it, by way of {@code spare}. */
    void move(int[] places, Longs spare) {
        spare.size = 0;
        spare.grow(size);
        long[] source = values;
        long[] target = spare.values;
        for (int i = 0, count = size; i < count; i++) {
            target[places[i]] = source[i];
        }
        System.arraycopy(target, 0, source, 0, size);
    }
}
