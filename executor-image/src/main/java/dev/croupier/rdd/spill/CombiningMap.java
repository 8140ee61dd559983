package dev.croupier.rdd.spill;

import dev.croupier.api.Pair;
import dev.croupier.api.internal.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A hash table of combiners by the value of their keys. When it must spill, it hands all of them on and starts anew. */
public final class CombiningMap<K, V, C> extends Workspace.Holder {
    /** Four slots just after the table has grown, the arrays by entry with room to grow, and the index to sort them. */
    private static final int ENTRY_BYTES = 4 * Long.BYTES + 2 * 4 * Integer.BYTES + 4 * Long.BYTES;

    private static final int FIRST_CAPACITY = 16;
    private static final int BATCH = 64;
    private static final int MOST_ENTRIES = 1 << 27;

    private final Workspace workspace;
    private final Combiner<V, C> combiner;
    private final BiConsumer<K, C> overflow;

    /** A key's hash above its entry's number plus one, or 0. */
    private long[] slots = new long[2 * FIRST_CAPACITY];

    /** The key and the combiner of each entry. */
    private @Nullable Object[] objects = new Object[2 * FIRST_CAPACITY];

    /** For each entry, how often it has been updated, and the most that its combiner has measured. */
    private int[] growth = new int[2 * FIRST_CAPACITY];

    private int count;

    private final int[] hashes = new int[BATCH];
    private final int[] likely = new int[BATCH];

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads of prefetch.
    private int touched;

    /** Once reading has begun, the prefix and number of each entry, in order. */
    private long @Nullable [] order;

    private int read;

    public CombiningMap(Workspace workspace, Combiner<V, C> combiner, BiConsumer<K, C> overflow) {
        this.workspace = workspace;
        this.combiner = combiner;
        this.overflow = overflow;
    }

    public void addAll(Iterator<Pair<K, V>> input) {
        List<Pair<K, V>> batch = new ArrayList<>(BATCH);
        while (input.hasNext()) {
            Pair<K, V> pair = input.next();
            batch.add(pair);
            // A function may change and reuse any other object once the next record is asked for.
            if (batch.size() == BATCH || !cannotChange(pair.key()) || !ObjectSize.isFixed(pair.value())) {
                addBatch(batch);
            }
        }
        addBatch(batch);
    }

    /** Hands on all combiners that have not been read. */
    @Override
    public void spill() {
        // Released first, or what takes the combiners could ask for another spill in the middle of this one.
        workspace.release(this);
        for (Pair<K, C> entry; (entry = take()) != null; ) {
            overflow.accept(entry.key(), entry.value());
        }
    }

    void sortByHash() {
        long[] index = new long[2 * count];
        for (long slot : slots) {
            if (slot != 0) {
                int entry = (int) slot - 1;
                index[2 * entry] = KeyGroups.prefix((int) (slot >>> Integer.SIZE), 0);
                index[2 * entry + 1] = entry;
            }
        }
        order = RadixSort.sort(index, count);
    }

    /** Removes the next entry. After the last, the table is as new. */
    @SuppressWarnings("unchecked")
    @Nullable
    Pair<K, C> take() {
        if (read == count) {
            clear();
            return null;
        }
        int entry = order == null ? read : (int) order[2 * read + 1];
        read++;
        Pair<K, C> pair = (Pair<K, C>) Pair.of(objects[2 * entry], objects[2 * entry + 1]);
        objects[2 * entry] = null;
        objects[2 * entry + 1] = null;
        return pair;
    }

    private static boolean cannotChange(@Nullable Object key) {
        return key instanceof String || ObjectSize.isFixed(key);
    }

    private void addBatch(List<Pair<K, V>> batch) {
        int size = batch.size();
        for (int i = 0; i < size; i++) {
            hashes[i] = Keys.hash(batch.get(i).key());
        }
        if (size == BATCH) {
            prefetch();
        }
        for (int i = 0; i < size; i++) {
            add(batch.get(i).key(), batch.get(i).value(), hashes[i]);
        }
        batch.clear();
    }

    /**
     * A lookup is a chain of cache misses: slot, entry, key, text. Taking each link for a whole batch at a time lets the
     * processor wait for many at once.
     */
    private void prefetch() {
        for (int i = 0; i < BATCH; i++) {
            likely[i] = Math.max(0, (int) slots[home(hashes[i])] - 1);
        }
        int sum = 0;
        for (int entry : likely) {
            sum += objects[2 * entry] == null ? 0 : 1;
        }
        for (int entry : likely) {
            sum += objects[2 * entry] instanceof String text ? text.length() : 0;
            sum += objects[2 * entry + 1] instanceof Number ? 1 : 0;
        }
        touched = sum;
    }

    private void add(K key, V value, int hash) {
        int mask = slots.length - 1;
        for (int position = home(hash); ; position = (position + 1) & mask) {
            long slot = slots[position];
            if (slot == 0) {
                insert(position, hash, key, combiner.create().apply(value));
                return;
            }
            int entry = (int) slot - 1;
            if ((int) (slot >>> Integer.SIZE) == hash && Keys.equal(key, objects[2 * entry])) {
                update(entry, value);
                return;
            }
        }
    }

    private void insert(int position, int hash, K key, C created) {
        long size = ObjectSize.of(created);
        objects[2 * count] = key;
        objects[2 * count + 1] = created;
        growth[2 * count + 1] = (int) Math.min(size, Integer.MAX_VALUE);
        slots[position] = (long) hash << Integer.SIZE | ++count;
        if (count == MOST_ENTRIES) {
            spill();
            return;
        }
        if (2 * count == slots.length) {
            enlarge();
        }
        workspace.grow(this, ENTRY_BYTES + ObjectSize.of(key) + size);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A combiner is null only if the user's function made it so.
    private void update(int entry, V value) {
        C updated = combiner.add().apply((C) objects[2 * entry + 1], value);
        objects[2 * entry + 1] = updated;
        if (ObjectSize.isFixed(updated)) {
            return;
        }
        // Measured again each time its updates have grown by about an eighth, which costs little and is never far off.
        int updates = ++growth[2 * entry];
        if ((updates & (Math.max(1, Integer.highestOneBit(updates) >>> 3) - 1)) == 0) {
            int size = (int) Math.min(ObjectSize.of(updated), Integer.MAX_VALUE);
            int grown = size - growth[2 * entry + 1];
            if (grown > 0) {
                growth[2 * entry + 1] = size;
                workspace.grow(this, grown);
            }
        }
    }

    /** The top bits of a product, since the keys of one partition agree in the low bits of their hashes. */
    private int home(int hash) {
        return (hash * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
    }

    private void enlarge() {
        long[] old = slots;
        slots = new long[2 * old.length];
        objects = Arrays.copyOf(objects, slots.length);
        growth = Arrays.copyOf(growth, slots.length);
        for (long slot : old) {
            if (slot != 0) {
                int position = home((int) (slot >>> Integer.SIZE));
                while (slots[position] != 0) {
                    position = (position + 1) & (slots.length - 1);
                }
                slots[position] = slot;
            }
        }
    }

    private void clear() {
        slots = new long[2 * FIRST_CAPACITY];
        objects = new Object[2 * FIRST_CAPACITY];
        growth = new int[2 * FIRST_CAPACITY];
        count = 0;
        order = null;
        read = 0;
        workspace.release(this);
    }
}
