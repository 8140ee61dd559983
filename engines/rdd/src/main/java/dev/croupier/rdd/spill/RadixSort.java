package dev.croupier.rdd.spill;

/** Sorts pairs of longs by the first, unsigned, keeping the order of equal ones. */
final class RadixSort {
    private RadixSort() {}

    /** Returns {@code pairs} or another array, whose first {@code count} pairs are in order. */
    static long[] sort(long[] pairs, int count) {
        int length = 2 * count;
        long varying = 0;
        for (int i = 0; i < length; i += 2) {
            varying |= pairs[i] ^ pairs[0];
        }
        if (varying == 0) {
            return pairs;
        }
        long[] from = pairs;
        long[] to = new long[length];
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if ((varying >>> shift & 0xff) != 0) {
                pass(from, to, length, shift);
                long[] spare = from;
                from = to;
                to = spare;
            }
        }
        return from;
    }

    private static void pass(long[] from, long[] to, int length, int shift) {
        int[] starts = new int[257];
        for (int i = 0; i < length; i += 2) {
            starts[(int) (from[i] >>> shift & 0xff) + 1] += 2;
        }
        for (int digit = 1; digit < starts.length; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = 0; i < length; i += 2) {
            int digit = (int) (from[i] >>> shift & 0xff);
            int target = starts[digit];
            starts[digit] = target + 2;
            to[target] = from[i];
            to[target + 1] = from[i + 1];
        }
    }
}
