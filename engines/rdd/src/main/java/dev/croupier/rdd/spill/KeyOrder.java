package dev.croupier.rdd.spill;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order of keys, with 64 bits of each key that agree with it, so that most of a sort compares only those.
 *
 * @param comparator null for the keys' natural order
 */
public record KeyOrder(@Nullable Comparator<?> comparator, boolean ascending)
        implements Comparator<Object>, Serializable {
    @Override
    public int compare(Object first, Object second) {
        return ascending ? compareAscending(first, second) : compareAscending(second, first);
    }

    /** Takes keys that are in this order. */
    public Bounds bounds(List<Object> keys) {
        return new Bounds(this, keys);
    }

    /** As unsigned numbers, a lesser key never has a greater prefix. */
    long prefix(@Nullable Object key) {
        long prefix = comparator == null ? naturalPrefix(key) : 0;
        return ascending ? prefix : ~prefix;
    }

    /** Fails as comparing them would. Prefixes of different classes, such as Integer and Long, would not. */
    void checkComparable(Object first, @Nullable Object second) {
        if (comparator == null && second != null && first.getClass() != second.getClass()) {
            var unused = compare(first, second);
        }
    }

    /** Whether keys of this type are equal if their prefixes are. */
    boolean prefixIsAll(Object key) {
        return comparator == null && (key instanceof Integer || key instanceof Long || key instanceof Double);
    }

    @SuppressWarnings("unchecked") // The API pairs a comparator with keys of its type.
    private int compareAscending(Object first, Object second) {
        return comparator == null
                ? comparable(first).compareTo(comparable(second))
                : ((Comparator<Object>) comparator).compare(first, second);
    }

    @SuppressWarnings("unchecked")
    private static Comparable<Object> comparable(@Nullable Object key) {
        if (key instanceof Comparable) {
            return (Comparable<Object>) key;
        }
        throw new IllegalArgumentException(
                (key == null ? "null" : "a " + key.getClass().getName())
                        + " has no natural order. Sort by a key that is Comparable, or pass sortByKey a Comparator");
    }

    private static long naturalPrefix(@Nullable Object key) {
        if (key instanceof String text) {
            return prefixOf(text);
        } else if (key instanceof Integer number) {
            return Integer.toUnsignedLong(number ^ Integer.MIN_VALUE);
        } else if (key instanceof Long number) {
            return number ^ Long.MIN_VALUE;
        } else if (key instanceof Double number) {
            long bits = Double.doubleToLongBits(number);
            return bits ^ (bits >> 63 | Long.MIN_VALUE);
        }
        comparable(key);
        return 0;
    }

    /** A byte for each character. One that does not fit hides those after it, which no longer decide the order. */
    private static long prefixOf(String text) {
        long prefix = 0;
        for (int i = 0; i < Math.min(Long.BYTES, text.length()); i++) {
            long character = Math.min(text.charAt(i), 0xff);
            prefix |= character << (Long.SIZE - Byte.SIZE * (i + 1));
            if (character == 0xff) {
                break;
            }
        }
        return prefix;
    }

    /** Keys among which others are placed, mostly by their prefixes alone. */
    public static final class Bounds {
        private final KeyOrder order;
        private final Object[] keys;
        private final long[] prefixes;

        private Bounds(KeyOrder order, List<Object> keys) {
            this.order = order;
            this.keys = keys.toArray();
            prefixes = keys.stream().mapToLong(order::prefix).toArray();
        }

        @SuppressWarnings("NullAway") // A user's comparator may take null.
        public int countBelow(@Nullable Object key) {
            long prefix = order.prefix(key);
            if (keys.length > 0) {
                order.checkComparable(keys[0], key);
            }
            int low = 0;
            for (int high = keys.length; low < high; ) {
                int middle = (low + high) >>> 1;
                boolean below = prefixes[middle] == prefix
                        ? order.compare(keys[middle], key) < 0
                        : Long.compareUnsigned(prefixes[middle], prefix) < 0;
                low = below ? middle + 1 : low;
                high = below ? high : middle;
            }
            return low;
        }
    }
}
