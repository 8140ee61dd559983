package dev.croupier.rdd.spill;

import dev.croupier.api.Pair;
import dev.croupier.api.internal.Fields;
import dev.croupier.rdd.records.StoredValues;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that an object holds. It samples large collections, and errs on the high side. */
final class ObjectSize {
    private static final int HEADER = 16;
    private static final int REFERENCE = 8;
    private static final int NODE = 48;
    private static final int OPAQUE = 96;
    private static final int SAMPLED = 16;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Fields.of(type);
        }
    };

    /** An object yet to be measured, which stands for {@code weight} like it. */
    private record Part(Object object, double weight) {}

    private final Deque<Part> parts = new ArrayDeque<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private double total;

    private ObjectSize() {}

    static long of(@Nullable Object object) {
        if (object instanceof Pair<?, ?> pair) {
            return HEADER + REFERENCE + of(pair.key()) + of(pair.value());
        }
        long simple = ofSimple(object);
        if (simple >= 0) {
            return simple;
        }
        ObjectSize size = new ObjectSize();
        size.add(object, 1);
        for (Part part; (part = size.parts.poll()) != null; ) {
            size.measure(part.object(), part.weight());
        }
        return (long) size.total;
    }

    /** Whether all objects of its class have one size. */
    static boolean isFixed(@Nullable Object object) {
        return object == null || object instanceof Integer || object instanceof Long || object instanceof Double;
    }

    /** Negative for an object that refers to others. */
    private static long ofSimple(@Nullable Object object) {
        if (object instanceof String text) {
            return 3 * HEADER + 2L * text.length();
        } else if (object == null || object instanceof Enum || object instanceof Class) {
            return 0;
        } else if (object instanceof byte[] bytes) {
            return (long) HEADER + bytes.length;
        }
        return isFixed(object) ? HEADER + REFERENCE : -1;
    }

    private void add(@Nullable Object object, double weight) {
        long simple = ofSimple(object);
        if (simple >= 0) {
            total += weight * (double) simple;
        } else if (object != null && seen.add(object)) {
            parts.add(new Part(object, weight));
        }
    }

    private void measure(Object object, double weight) {
        total += weight * HEADER;
        if (object instanceof Object[] array) {
            int stride = Math.max(1, array.length / SAMPLED);
            total += weight * array.length * REFERENCE;
            for (int i = 0; i < array.length; i += stride) {
                add(array[i], weight * stride);
            }
        } else if (object.getClass().isArray()) {
            total += weight * Array.getLength(object) * Long.BYTES;
        } else if (object instanceof StoredValues) {
            total += weight * OPAQUE;
        } else if (object instanceof Collection<?> collection) {
            sample(collection, weight, collection instanceof ArrayList ? REFERENCE : NODE);
        } else if (object instanceof Map<?, ?> map) {
            sample(map.keySet(), weight, NODE);
            sample(map.values(), weight, 0);
        } else if (object instanceof Optional<?> optional) {
            add(optional.orElse(null), weight);
        } else if (object instanceof Map.Entry<?, ?> entry) {
            add(entry.getKey(), weight);
            add(entry.getValue(), weight);
        } else if (object instanceof AtomicReference<?> reference) {
            add(reference.get(), weight);
        } else if (Fields.isOfTheJdk(object.getClass())) {
            total += weight * (double) (OPAQUE + contentOf(object));
        } else {
            for (Field field : FIELDS.get(object.getClass())) {
                total += weight * REFERENCE;
                if (!field.getType().isPrimitive()) {
                    add(Fields.read(field, object), weight);
                }
            }
        }
    }

    private void sample(Collection<?> collection, double weight, int overhead) {
        int size = collection.size();
        total += weight * (NODE + (double) size * overhead);
        int count = Math.min(size, SAMPLED);
        Iterator<?> elements = collection.iterator();
        for (int i = 0; i < count; i++) {
            add(
                    collection instanceof ArrayList<?> list
                            ? list.get((int) ((long) i * size / count))
                            : elements.next(),
                    weight * size / count);
        }
    }

    /** What the JDK's growing buffers will tell of their size. */
    private static long contentOf(Object object) {
        if (object instanceof CharSequence text) {
            return 3L * text.length();
        } else if (object instanceof BitSet bits) {
            return bits.size() / Byte.SIZE;
        } else if (object instanceof BigInteger number) {
            return number.bitLength() / Byte.SIZE;
        } else if (object instanceof AtomicLongArray longs) {
            return (long) Long.BYTES * longs.length();
        } else if (object instanceof AtomicIntegerArray ints) {
            return (long) Integer.BYTES * ints.length();
        } else if (object instanceof Buffer buffer) {
            return buffer.capacity();
        }
        return object instanceof ByteArrayOutputStream bytes ? 2L * bytes.size() : 0;
    }
}
