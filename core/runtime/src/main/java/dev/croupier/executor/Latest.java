package dev.croupier.executor;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The values that were used last: always a few, and more for as long as they are small together. Not thread-safe. */
final class Latest<K, V> {
    private record Entry<V>(V value, int bytes) {}

    private final Map<K, Entry<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final int alwaysKept;
    private final long mostBytes;
    private long bytes;

    Latest(int alwaysKept, long mostBytes) {
        this.alwaysKept = alwaysKept;
        this.mostBytes = mostBytes;
    }

    Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    /** The key must not be here already. */
    void add(K key, V value, int size) {
        entries.put(key, new Entry<>(value, size));
        bytes += size;
        Iterator<Entry<V>> oldest = entries.values().iterator();
        while (entries.size() > alwaysKept && bytes > mostBytes) {
            bytes -= oldest.next().bytes();
            oldest.remove();
        }
    }
}
