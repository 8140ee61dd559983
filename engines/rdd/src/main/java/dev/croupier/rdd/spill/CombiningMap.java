package dev.croupier.rdd.spill;

import static dev.croupier.rdd.spill.KeyIndex.BATCH;

import dev.croupier.api.Pair;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A hash table of combiners by the value of their keys. When it must spill, it hands all of them on and starts anew. */
public final class CombiningMap<K, V, C> extends Workspace.Holder {
    /** Four slots just after the table has grown, the arrays by entry with room to grow, and the index to sort them. */
    private static final int ENTRY_BYTES = 8 * Long.BYTES + 2 * 4 * Integer.BYTES + 4 * Long.BYTES;

    private static final int FIRST_CAPACITY = 16;

    private final Workspace workspace;
    private final Combiner<V, C> combiner;
    private final BiConsumer<K, C> overflow;
    private final KeyIndex keys = new KeyIndex();

    private @Nullable Object[] combiners = new Object[FIRST_CAPACITY];

    /** For each entry, how often it has been updated, and the most that its combiner has measured. */
    private int[] growth = new int[2 * FIRST_CAPACITY];

    private long created;

    private final @Nullable Object[] values = new Object[BATCH];
    private final int[] guesses = new int[BATCH];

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
        add(input, Long.MAX_VALUE);
    }

    /** Adds up to {@code most} pairs, and returns how many of them met a combiner that was there already. */
    public long add(Iterator<Pair<K, V>> input, long most) {
        long createdBefore = created;
        long added = 0;
        for (int size; (size = stage(input, (int) Math.min(BATCH, most - added))) > 0; added += size) {
            combine(size);
        }
        return added - (created - createdBefore);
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
        order = keys.byHash();
    }

    /** Removes the next entry. After the last, the table is as new. */
    @SuppressWarnings({"unchecked", "NullAway"}) // Either half is null only if the user's function made it so.
    @Nullable
    Pair<K, C> take() {
        if (read == keys.count()) {
            clear();
            return null;
        }
        int entry = order == null ? read : (int) order[2 * read + 1];
        read++;
        Pair<K, C> pair = (Pair<K, C>) Pair.of(keys.take(entry), combiners[entry]);
        combiners[entry] = null;
        return pair;
    }

    /** Takes a batch of pairs, and returns how many. */
    private int stage(Iterator<Pair<K, V>> input, int most) {
        int size = 0;
        while (size < most && input.hasNext()) {
            Pair<K, V> pair = input.next();
            keys.stage(size, pair.key());
            values[size++] = pair.value();
            // A function may change and reuse any other object once the next record is asked for.
            if (!(pair.key() instanceof String || ObjectSize.isFixed(pair.key()))
                    || !ObjectSize.isFixed(pair.value())) {
                break;
            }
        }
        return size;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A value is null only if the user's function made it so.
    private void combine(int size) {
        if (size == BATCH) {
            prefetch();
        }
        for (int place = 0; place < size; place++) {
            int entry = keys.find(place);
            if (entry == KeyIndex.ABSENT) {
                insert(place, combiner.create().apply((V) values[place]));
            } else {
                update(entry, (V) values[place]);
            }
        }
    }

    /**
     * A lookup is a chain of cache misses: slot, entry, combiner. Taking each link for a whole batch at a time lets the
     * processor wait for many at once.
     */
    private void prefetch() {
        for (int place = 0; place < BATCH; place++) {
            guesses[place] = keys.guess(place);
        }
        int sum = 0;
        for (int place = 0; place < BATCH; place++) {
            sum += keys.touch(place, guesses[place]) + (combiners[guesses[place]] instanceof Number ? 1 : 0);
        }
        touched = sum;
    }

    private void insert(int place, C first) {
        int entry = keys.count();
        if (entry == combiners.length) {
            combiners = Arrays.copyOf(combiners, 2 * entry);
            growth = Arrays.copyOf(growth, 4 * entry);
        }
        long size = ObjectSize.of(first);
        Object key = keys.add(place);
        combiners[entry] = first;
        growth[2 * entry + 1] = (int) Math.min(size, Integer.MAX_VALUE);
        created++;
        if (keys.count() == KeyIndex.MOST_KEYS) {
            spill();
        } else {
            workspace.grow(this, ENTRY_BYTES + ObjectSize.of(key) + size);
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A combiner is null only if the user's function made it so.
    private void update(int entry, V value) {
        C updated = combiner.add().apply((C) combiners[entry], value);
        combiners[entry] = updated;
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

    private void clear() {
        keys.clear();
        combiners = new Object[FIRST_CAPACITY];
        growth = new int[2 * FIRST_CAPACITY];
        order = null;
        read = 0;
        workspace.release(this);
    }
}
