package dev.croupier.rdd.spill;

import dev.croupier.api.internal.Keys;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers keys by their value, in the order in which they first come. Keys are staged a batch at a time, and then known
 * by their place in the batch.
 *
 * <p>A slot is two longs, a head and a tail. They hold the whole of a number or a short text, so that finding one reads
 * no object. Of any other key they hold the hash.
 */
final class KeyIndex {
    static final int BATCH = 64;
    static final int MOST_KEYS = 1 << 27;
    static final int ABSENT = -1;

    /** A tail is, from its top: 4 bits for the form, four characters, and the key's number plus one. */
    private static final int FORM_SHIFT = 60;

    private static final int NUMBER_BITS = 28;
    private static final long NUMBER_MASK = (1L << NUMBER_BITS) - 1;

    /** The forms up to this one are texts of that length, with a byte for each character. */
    private static final int LONGEST_TEXT = 12;

    private static final long INTEGER = 13L << FORM_SHIFT;
    private static final long LONG = 14L << FORM_SHIFT;
    private static final long HASHED = 15L << FORM_SHIFT;

    private static final int FIRST_CAPACITY = 16;

    private final @Nullable Object[] staged = new Object[BATCH];
    private final long[] heads = new long[BATCH];
    private final long[] tails = new long[BATCH];

    private long[] slots = new long[4 * FIRST_CAPACITY];
    private @Nullable Object[] keys = new Object[FIRST_CAPACITY];
    private int count;

    int count() {
        return count;
    }

    void stage(int place, @Nullable Object key) {
        staged[place] = key;
        if (key instanceof Integer number) {
            stage(place, number, INTEGER);
        } else if (key instanceof Long number) {
            stage(place, number, LONG);
        } else if (!(key instanceof String text && stageWhole(place, text))) {
            stage(place, Keys.hash(key), HASHED);
        }
    }

    /** The number in the first slot that {@link #find} will look at, or 0. */
    int guess(int place) {
        return Math.max(0, number(slots[home(heads[place], tails[place]) + 1]));
    }

    /** Reads what {@link #find} will read of the key with that number. */
    int touch(int place, int number) {
        return tails[place] == HASHED && keys[number] instanceof String text ? text.length() : 0;
    }

    /** The number of a staged key, or {@link #ABSENT}. */
    int find(int place) {
        long head = heads[place];
        long tail = tails[place];
        for (int slot = home(head, tail); ; slot = after(slot)) {
            long found = slots[slot + 1];
            if (found == 0
                    || (slots[slot] == head
                            && (found & ~NUMBER_MASK) == tail
                            && (tail != HASHED || Keys.equal(staged[place], keys[number(found)])))) {
                return number(found);
            }
        }
    }

    /** Gives the next number to a staged key that is absent, and returns the key. */
    @Nullable
    Object add(int place) {
        if (count == keys.length) {
            enlarge();
        }
        keys[count++] = staged[place];
        put(heads[place], tails[place] | count);
        return staged[place];
    }

    /** Lets go of a key, after which none can be found until {@link #clear}. */
    @Nullable
    Object take(int number) {
        Object key = keys[number];
        keys[number] = null;
        return key;
    }

    /** Pairs of a {@link KeyGroups#prefix} and a key's number, in order. */
    long[] byHash() {
        long[] pairs = new long[2 * count];
        for (int slot = 0; slot < slots.length; slot += 2) {
            int number = number(slots[slot + 1]);
            if (number != ABSENT) {
                boolean hashed = (slots[slot + 1] & ~NUMBER_MASK) == HASHED;
                pairs[2 * number] = KeyGroups.prefix(hashed ? (int) slots[slot] : Keys.hash(keys[number]), 0);
                pairs[2 * number + 1] = number;
            }
        }
        return RadixSort.sort(pairs, count);
    }

    /** Forgets all keys but the staged ones. */
    void clear() {
        slots = new long[4 * FIRST_CAPACITY];
        keys = new Object[FIRST_CAPACITY];
        count = 0;
    }

    private void stage(int place, long head, long tail) {
        heads[place] = head;
        tails[place] = tail;
    }

    private boolean stageWhole(int place, String text) {
        int length = text.length();
        if (length > LONGEST_TEXT) {
            return false;
        }
        long head = 0;
        long rest = 0;
        int all = 0;
        for (int i = 0; i < length; i++) {
            char character = text.charAt(i);
            all |= character;
            rest = rest << Byte.SIZE | head >>> (Long.SIZE - Byte.SIZE);
            head = head << Byte.SIZE | character;
        }
        stage(place, head, (long) length << FORM_SHIFT | rest << NUMBER_BITS);
        return all <= 0xff;
    }

    private void put(long head, long numberedTail) {
        int slot = home(head, numberedTail & ~NUMBER_MASK);
        while (slots[slot + 1] != 0) {
            slot = after(slot);
        }
        slots[slot] = head;
        slots[slot + 1] = numberedTail;
    }

    private void enlarge() {
        long[] old = slots;
        slots = new long[2 * old.length];
        keys = Arrays.copyOf(keys, 2 * keys.length);
        for (int slot = 0; slot < old.length; slot += 2) {
            if (old[slot + 1] != 0) {
                put(old[slot], old[slot + 1]);
            }
        }
    }

    /** The top bits of a product, since the keys of one partition agree in the low bits of their hashes. */
    private int home(long head, long tail) {
        long mixed = head * 0xD6E8FEB86659FD93L + tail;
        mixed = (mixed ^ mixed >>> Integer.SIZE) * 0x9E3779B97F4A7C15L;
        return (int) (mixed >>> Long.numberOfLeadingZeros(slots.length - 1)) & ~1;
    }

    private int after(int slot) {
        return (slot + 2) & (slots.length - 1);
    }

    private static int number(long tail) {
        return (int) (tail & NUMBER_MASK) - 1;
    }
}
