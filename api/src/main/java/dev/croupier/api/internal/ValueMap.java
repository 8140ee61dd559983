package dev.croupier.api.internal;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map that compares keys as a shuffle does. A program may capture or broadcast it, so its loader must see it. */
public final class ValueMap<K, V> extends AbstractMap<K, V> implements Serializable {
    private final Map<ByValue, Entry<K, V>> entries = new LinkedHashMap<>();

    @Override
    public @Nullable V put(K key, V value) {
        return valueOf(entries.put(new ByValue(key), new SimpleEntry<>(key, value)));
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return valueOf(entries.get(new ByValue(key)));
    }

    @Override
    public @Nullable V remove(@Nullable Object key) {
        return valueOf(entries.remove(new ByValue(key)));
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return entries.containsKey(new ByValue(key));
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return entries.values().iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }

    private @Nullable V valueOf(@Nullable Entry<K, V> entry) {
        return entry == null ? null : entry.getValue();
    }
}
