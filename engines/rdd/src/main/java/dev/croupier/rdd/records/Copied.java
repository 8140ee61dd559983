package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.croupier.api.internal.Fields;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Views, wrappers and unmodifiable collections, whose classes nobody can name or construct. Each comes back as an
 * ordinary collection that is equal to it, in the same order.
 */
final class Copied extends Serializer<Object> {
    static boolean isFor(Class<?> type) {
        boolean hidden = Fields.isOfTheJdk(type) && !Modifier.isPublic(type.getModifiers());
        // A wrapper does not show how the set or map inside it compares keys, and only Java's serialization gets there.
        boolean hidesAnOrder = type.getEnclosingClass() == Collections.class
                && Serializable.class.isAssignableFrom(type)
                && (Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type));
        return StoredValues.class.isAssignableFrom(type)
                || (hidden
                        && !hidesAnOrder
                        && Stream.of(Collection.class, Map.class, Map.Entry.class)
                                .anyMatch(kind -> kind.isAssignableFrom(type)));
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        if (object instanceof Map.Entry<?, ?> entry) {
            kryo.writeClassAndObject(output, entry.getKey());
            kryo.writeClassAndObject(output, entry.getValue());
        } else {
            kryo.writeClassAndObject(output, copy(object));
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object first = kryo.readClassAndObject(input);
        return Map.Entry.class.isAssignableFrom(type)
                ? new AbstractMap.SimpleEntry<>(first, kryo.readClassAndObject(input))
                : first;
    }

    @SuppressWarnings("JdkObsolete") // Only a LinkedList is every kind of queue and takes null.
    private static Object copy(Object object) {
        if (object instanceof StoredValues<?> group) {
            return group.load();
        } else if (object instanceof SortedMap<?, ?> map) {
            return new TreeMap<>(map);
        } else if (object instanceof Map<?, ?> map) {
            return new LinkedHashMap<>(map);
        } else if (object instanceof SortedSet<?> set) {
            return new TreeSet<>(set);
        } else if (object instanceof Set<?> set) {
            return new LinkedHashSet<>(set);
        } else if (object instanceof Queue<?> queue) {
            return new LinkedList<>(queue);
        }
        return new ArrayList<>((Collection<?>) object);
    }
}
