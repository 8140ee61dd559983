package dev.croupier.planner.algebra;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Operations on maps that keep the order of their entries, on which a stage's SQL and so its name depend. */
public final class OrderedMaps {
    private OrderedMaps() {}

    public static <K, V> Map<K, V> of(Collection<K> keys, Function<K, V> value) {
        Map<K, V> map = new LinkedHashMap<>();
        keys.forEach(key -> map.put(key, value.apply(key)));
        return map;
    }

    public static <K, V> Map<K, V> only(Map<K, V> map, Set<K> keys) {
        Map<K, V> kept = new LinkedHashMap<>(map);
        kept.keySet().retainAll(keys);
        return kept;
    }
}
