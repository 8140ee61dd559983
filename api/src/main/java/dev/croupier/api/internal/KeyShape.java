package dev.croupier.api.internal;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What makes up the value of a key of one class. */
final class KeyShape {
    enum Kind {
        /** Whatever its {@code equals} and {@code hashCode} say. */
        OWN,
        /** An enum or a class, whose {@code hashCode} is left to chance. */
        NAME,
        BYTES,
        ARRAY,
        LIST,
        /** A set, a map, or a collection with no order that is its own. */
        UNORDERED,
        ENTRY,
        OPTIONAL,
        FIELDS
    }

    private static final int WITNESSES = 1024;

    private static final ClassValue<KeyShape> SHAPES = new ClassValue<>() {
        @Override
        protected KeyShape computeValue(Class<?> type) {
            return new KeyShape(type);
        }
    };

    private final Kind kind;
    private final List<Field> fields;

    /** The first keys seen of a class whose own {@code equals} is passed over. */
    private final @Nullable Map<Object, Object> witnesses;

    private KeyShape(Class<?> type) {
        kind = kindOf(type);
        fields = kind == Kind.FIELDS ? valueFields(type) : List.of();
        witnesses = kind == Kind.FIELDS && hasOwnEquals(type) ? new ConcurrentHashMap<>() : null;
    }

    static KeyShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    Kind kind() {
        return kind;
    }

    /** The values that a key consists of, in a list that is quick to index. */
    List<?> parts(Object key) {
        return switch (kind) {
            case ARRAY ->
                IntStream.range(0, Array.getLength(key))
                        .mapToObj(i -> Array.get(key, i))
                        .toList();
            case LIST, UNORDERED ->
                new ArrayList<>(key instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) key);
            case ENTRY -> Arrays.asList(((Map.Entry<?, ?>) key).getKey(), ((Map.Entry<?, ?>) key).getValue());
            case OPTIONAL -> ((Optional<?>) key).stream().toList();
            case FIELDS -> {
                @Nullable Object[] values = new Object[fields.size()];
                Arrays.setAll(values, i -> Fields.read(fields.get(i), key));
                yield Arrays.asList(values);
            }
            case OWN, NAME, BYTES -> throw new IllegalStateException(kind + " has no parts");
        };
    }

    /** Refuses a class that is seen to call two keys equal though their fields differ, since they would not meet. */
    void checkAgainstOwnEquals(Object key) {
        if (witnesses == null) {
            return;
        }
        Object earlier = witnesses.size() < WITNESSES ? witnesses.putIfAbsent(key, key) : witnesses.get(key);
        if (earlier != null && !Keys.equal(earlier, key)) {
            throw new IllegalArgumentException(key.getClass().getName()
                    + " cannot be a key: its equals does not compare each field as it is, and its hashCode may differ"
                    + " between JVMs, since a field can hold an enum. Key by a record of the values that matter");
        }
    }

    private static Kind kindOf(Class<?> type) {
        if (type.isArray()) {
            return type == byte[].class ? Kind.BYTES : Kind.ARRAY;
        } else if (Enum.class.isAssignableFrom(type) || type == Class.class) {
            return Kind.NAME;
        } else if (List.class.isAssignableFrom(type) || Deque.class.isAssignableFrom(type)) {
            return Kind.LIST;
        } else if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            return Kind.UNORDERED;
        } else if (Map.Entry.class.isAssignableFrom(type)) {
            return Kind.ENTRY;
        } else if (type == Optional.class) {
            return Kind.OPTIONAL;
        } else if (hasOwnEquals(type) && !canHoldAnEnum(type, new HashSet<>())) {
            return Kind.OWN;
        } else if (hidesState(type)) {
            throw new IllegalArgumentException(type.getName() + " cannot be a key, as it has no value to compare");
        }
        return Kind.FIELDS;
    }

    private static boolean hidesState(Class<?> type) {
        return type == Object.class
                || Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                        .filter(Fields::isOfTheJdk)
                        .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                        .anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
    }

    private static List<Field> valueFields(Class<?> type) {
        return Fields.of(type).stream()
                .filter(field -> !Modifier.isTransient(field.getModifiers()))
                .toList();
    }

    /** The compiler makes the {@code equals} of a record final. */
    private static boolean hasOwnEquals(Class<?> type) {
        try {
            Method equals = type.getMethod("equals", Object.class);
            return equals.getDeclaringClass() != Object.class
                    && type.getMethod("hashCode").getDeclaringClass() != Object.class
                    && !(type.isRecord() && Modifier.isFinal(equals.getModifiers()));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A field of a class that is not final may hold a subclass, and so anything. */
    private static boolean canHoldAnEnum(Class<?> type, Set<Class<?>> seen) {
        return seen.add(type)
                && valueFields(type).stream().anyMatch(field -> canBeAnEnum(field.getGenericType(), seen));
    }

    private static boolean canBeAnEnum(Type declared, Set<Class<?>> seen) {
        if (declared instanceof ParameterizedType generic) {
            Class<?> raw = (Class<?>) generic.getRawType();
            boolean container = Fields.isOfTheJdk(raw) && raw.getPackageName().startsWith("java.util");
            return !container
                    || Arrays.stream(generic.getActualTypeArguments()).anyMatch(part -> canBeAnEnum(part, seen));
        }
        if (!(declared instanceof Class<?> type)) {
            return true;
        }
        if (type.isArray()) {
            return canBeAnEnum(type.getComponentType(), seen);
        }
        if (Fields.isOfTheJdk(type)) {
            return type == Object.class || type.isInterface() || type.isEnum() || type.getTypeParameters().length > 0;
        }
        return type.isEnum() || !Modifier.isFinal(type.getModifiers()) || canHoldAnEnum(type, seen);
    }
}
