package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries packed into pages, and an index of their prefixes and places. Only the index moves when it is sorted. */
final class SortBuffer {
    /** Keeps the index within an array, however much memory there is. */
    static final int MOST_ENTRIES = 1 << 27;

    /** Two longs in the index, as much again to grow into, and as much again to sort into. */
    private static final int INDEX_BYTES = 6 * Long.BYTES;

    private static final int PREFETCHED = 64;
    private static final int CACHE_LINE = 64;

    private record Tied(Object key, long place) {}

    private final List<byte[]> pages = new ArrayList<>();
    private byte[] page = new byte[0];
    private int filled;
    private long[] index = new long[16];
    private int count;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads of prefetch.
    private int touched;

    int count() {
        return count;
    }

    /** Returns the bytes of heap that this took. */
    long add(Entry entry, Pages source) {
        long taken = INDEX_BYTES;
        if (entry.size() > page.length - filled) {
            page = source.take(Math.max(entry.size(), Math.min(Pages.FULL_SIZE, 2 * page.length + 256)));
            pages.add(page);
            filled = 0;
            taken += page.length;
        }
        if (2 * count == index.length) {
            index = Arrays.copyOf(index, 2 * index.length);
        }
        index[2 * count] = entry.prefix();
        index[2 * count + 1] = (long) (pages.size() - 1) << Integer.SIZE | filled;
        count++;
        filled = entry.write(page, filled);
        return taken;
    }

    /** Sorts by prefix, then by {@code ties} if given, and otherwise keeps the order. */
    void sort(@Nullable Comparator<Object> ties, Codec codec) {
        index = RadixSort.sort(index, count);
        for (int from = 0, to; ties != null && from < count; from = to) {
            to = from + 1;
            while (to < count && index[2 * to] == index[2 * from]) {
                to++;
            }
            if (to - from > 1) {
                sortByKeys(from, to, ties, codec);
            }
        }
    }

    /** Makes {@code view} the entry at that position. */
    Entry get(int position, Entry view) {
        if (position % PREFETCHED == 0) {
            prefetch(position, Math.min(count, position + PREFETCHED));
        }
        long place = index[2 * position + 1];
        view.read(pageOf(place), (int) place);
        return view.withPrefix(index[2 * position]);
    }

    Cursor from(int start) {
        return new Cursor() {
            private final Entry view = new Entry();
            private int position = start;

            @Override
            public @Nullable Entry next() {
                return position < count ? get(position++, view) : null;
            }
        };
    }

    /** Sorted entries lie anywhere, and the processor waits for many cache misses at once only if they come together. */
    private void prefetch(int from, int to) {
        int sum = 0;
        for (int position = from; position < to; position++) {
            long place = index[2 * position + 1];
            byte[] bytes = pageOf(place);
            sum += bytes[(int) place] + bytes[Math.min((int) place + CACHE_LINE, bytes.length - 1)];
        }
        touched = sum;
    }

    private byte[] pageOf(long place) {
        return pages.get((int) (place >>> Integer.SIZE));
    }

    private void sortByKeys(int from, int to, Comparator<Object> ties, Codec codec) {
        Entry view = new Entry();
        Tied[] tied = new Tied[to - from];
        Arrays.setAll(tied, i -> new Tied(codec.key(get(from + i, view)), index[2 * (from + i) + 1]));
        Arrays.sort(tied, (first, second) -> ties.compare(first.key(), second.key()));
        for (int i = 0; i < tied.length; i++) {
            index[2 * (from + i) + 1] = tied[i].place();
        }
    }
}
