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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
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
        /** A set, a map or a heap. */
        UNORDERED,
        ENTRY,
        OPTIONAL,
        FIELDS,
        /** Whatever its {@code equals} says. Its {@code hashCode} may take in an enum's, so fields are hashed instead. */
        COMPARED_FIELDS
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

    private final boolean refinesEquals;

    /** The hashes that we gave to the first keys of a class whose own {@code hashCode} is passed over. */
    private final @Nullable Map<Object, Integer> witnesses;

    private KeyShape(Class<?> type) {
        kind = kindOf(type);
        fields = switch (kind) {
            case FIELDS -> valueFields(type);
            case COMPARED_FIELDS -> ComparedFields.of(type);
            default -> List.of();
        };
        if (kind == Kind.COMPARED_FIELDS && fields.isEmpty()) {
            throw unhashable(type);
        }
        refinesEquals = (kind == Kind.LIST || kind == Kind.UNORDERED)
                && !Fields.isOfTheJdk(method(type, "equals", Object.class).getDeclaringClass());
        witnesses = kind == Kind.COMPARED_FIELDS ? new ConcurrentHashMap<>() : null;
    }

    static KeyShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    Kind kind() {
        return kind;
    }

    /** Whether it is a collection of the user's whose {@code equals} may ask for more than equal elements. */
    boolean refinesEquals() {
        return refinesEquals;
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
            case FIELDS, COMPARED_FIELDS -> {
                @Nullable Object[] values = new Object[fields.size()];
                Arrays.setAll(values, i -> Fields.read(fields.get(i), key));
                yield Arrays.asList(values);
            }
            case OWN, NAME, BYTES -> throw new IllegalStateException(kind + " has no parts");
        };
    }

    /** A second look at what {@link ComparedFields} found, which refuses a class that is seen to part equal keys. */
    void checkAgainstEarlierKeys(Object key, int hash) {
        if (witnesses != null) {
            Integer earlier = witnesses.size() < WITNESSES ? witnesses.putIfAbsent(key, hash) : witnesses.get(key);
            if (earlier != null && earlier != hash) {
                throw unhashable(key.getClass());
            }
        }
    }

    private static IllegalArgumentException unhashable(Class<?> type) {
        return new IllegalArgumentException(type.getName()
                + " cannot be a key: a field can hold an enum, so its hashCode may differ between JVMs, and its equals"
                + " does not compare fields as they are. Key by a record of the values that matter");
    }

    private static Kind kindOf(Class<?> type) {
        if (type.isArray()) {
            return type == byte[].class ? Kind.BYTES : Kind.ARRAY;
        } else if (Enum.class.isAssignableFrom(type) || type == Class.class) {
            return Kind.NAME;
        } else if (Stream.of(Set.class, Map.class, PriorityQueue.class).anyMatch(each -> each.isAssignableFrom(type))) {
            return Kind.UNORDERED;
        } else if (Collection.class.isAssignableFrom(type)) {
            return Kind.LIST;
        } else if (Map.Entry.class.isAssignableFrom(type)) {
            return Kind.ENTRY;
        } else if (type == Optional.class) {
            return Kind.OPTIONAL;
        } else if (hasOwnEquals(type)) {
            return canHoldAnEnum(type, new HashSet<>()) ? Kind.COMPARED_FIELDS : Kind.OWN;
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
        Method equals = method(type, "equals", Object.class);
        if (equals.getDeclaringClass() == Object.class
                || (type.isRecord() && Modifier.isFinal(equals.getModifiers()))) {
            return false;
        }
        if (method(type, "hashCode").getDeclaringClass() == Object.class) {
            throw new IllegalArgumentException(type.getName() + " cannot be a key: it has an equals but no hashCode");
        }
        return true;
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            return type.getMethod(name, parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A field of a class that is not final may hold a subclass, and so anything. */
    private static boolean canHoldAnEnum(Class<?> type, Set<Class<?>> seen) {
        return seen.add(type) && Fields.of(type).stream().anyMatch(field -> canBeAnEnum(field.getGenericType(), seen));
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
