package dev.croupier.rdd.spill;

import com.google.common.collect.AbstractIterator;
import dev.croupier.api.Pair;
import dev.croupier.api.internal.Keys;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Folds the entries of each key, given entries that are sorted by {@link #prefix}. */
final class KeyGroups<K, A> extends AbstractIterator<Pair<K, A>> {
    private final Cursor entries;
    private final Codec codec;
    private final Function<Entry, A> start;
    private final BiFunction<A, Entry, A> add;

    /** The keys that share the current hash. There is seldom more than one. */
    private final Deque<Group<K, A>> groups = new ArrayDeque<>();

    private @Nullable Entry entry;

    KeyGroups(Cursor entries, Codec codec, Function<Entry, A> start, BiFunction<A, Entry, A> add) {
        this.entries = entries;
        this.codec = codec;
        this.start = start;
        this.add = add;
        entry = entries.next();
    }

    /** Brings equal keys together, and remembers which input of a join an entry came from. */
    static long prefix(int hash, int side) {
        return (long) hash << Integer.SIZE | side;
    }

    static int side(Entry entry) {
        return (int) entry.prefix();
    }

    @Override
    protected @Nullable Pair<K, A> computeNext() {
        if (groups.isEmpty() && entry != null) {
            int hash = hash(entry);
            do {
                fold(entry);
                entry = entries.next();
            } while (entry != null && hash(entry) == hash);
        }
        Group<K, A> group = groups.poll();
        return group == null ? endOfData() : Pair.of(group.key, group.folded);
    }

    private void fold(Entry next) {
        for (Group<K, A> group : groups) {
            if (next.hasKeyBytes(group.keyBytes)) {
                group.folded = add.apply(group.folded, next);
                return;
            }
        }
        K key = codec.key(next);
        for (Group<K, A> group : groups) {
            if (Keys.equal(group.key, key)) {
                group.folded = add.apply(group.folded, next);
                return;
            }
        }
        groups.add(new Group<>(key, next.keyBytes(), start.apply(next)));
    }

    private static int hash(Entry entry) {
        return (int) (entry.prefix() >>> Integer.SIZE);
    }

    private static final class Group<K, A> {
        private final K key;
        private final byte[] keyBytes;
        private A folded;

        Group(K key, byte[] keyBytes, A folded) {
            this.key = key;
            this.keyBytes = keyBytes;
            this.folded = folded;
        }
    }
}
