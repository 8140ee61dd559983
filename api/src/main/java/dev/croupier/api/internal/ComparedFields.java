package dev.croupier.api.internal;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that a class's own {@code equals} compares as they are, by asking it about made-up objects that differ
 * in one field. No real key takes part, so each JVM finds the same. A field in doubt is left out, which is always safe:
 * a hash of fewer fields only brings more keys together.
 */
final class ComparedFields {
    /** Bounds the making of classes that hold their own kind. */
    private static final int DEEPEST = 3;

    private final Class<?> type;

    /** For each field, the value that it has in the standard object, and then the values that should change that. */
    private final Map<Field, List<?>> values = new LinkedHashMap<>();

    private ComparedFields(Class<?> type) {
        this.type = type;
        Fields.of(type).forEach(field -> values.put(field, samples(field.getType(), 0)));
    }

    static List<Field> of(Class<?> type) {
        ComparedFields probe = new ComparedFields(type);
        return probe.values.keySet().stream().filter(probe::isCompared).toList();
    }

    private boolean isCompared(Field field) {
        List<?> samples = values.getOrDefault(field, List.of());
        try {
            Object standard = make(field, samples.get(0));
            boolean compared = samples.size() > 1 && standard.equals(make(field, samples.get(0)));
            for (Object other : samples.subList(1, samples.size())) {
                compared &= !standard.equals(make(field, other));
            }
            return compared;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return false;
        }
    }

    private Object make(Field changed, @Nullable Object value) throws ReflectiveOperationException {
        Map<Field, @Nullable Object> state = new LinkedHashMap<>();
        values.forEach((field, samples) -> state.put(field, samples.get(0)));
        state.put(changed, value);
        if (type.isRecord()) {
            List<@Nullable Object> arguments = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                arguments.add(state.get(type.getDeclaredField(component.getName())));
            }
            return Fields.canonicalConstructor(type).newInstance(arguments.toArray());
        }
        Object made = construct(type, 0);
        for (Map.Entry<Field, @Nullable Object> each : state.entrySet()) {
            each.getKey().set(made, each.getValue());
        }
        return made;
    }

    private static List<?> samples(Class<?> declared, int depth) {
        List<List<?>> known = List.of(
                List.of("key", "other", "KEY", " key "),
                List.of(1, 2, -1),
                List.of(1L, 2L, -1L),
                List.of((short) 1, (short) 2),
                List.of((byte) 1, (byte) 2),
                List.of('k', 'o', 'K'),
                List.of(true, false),
                List.of(0.0, 1.0, -0.0, Double.MIN_VALUE),
                List.of(0.0f, 1.0f, -0.0f, Float.MIN_VALUE),
                List.of(List.of("a", "b"), List.of("b", "a")),
                List.of(Set.of("a"), Set.of("b")),
                List.of(Map.of("a", "a"), Map.of("a", "b")),
                List.of(Optional.of("a"), Optional.empty()),
                List.of(new BigDecimal("1.0"), new BigDecimal("1.00")),
                List.of(BigInteger.ONE, BigInteger.TWO),
                List.of(new UUID(0, 0), new UUID(0, 1)),
                List.of(Instant.EPOCH, Instant.EPOCH.plusNanos(1)),
                List.of(LocalDate.EPOCH, LocalDate.EPOCH.plusDays(1)),
                List.of(
                        LocalDate.EPOCH.atStartOfDay(),
                        LocalDate.EPOCH.atStartOfDay().plusNanos(1)));
        Class<?> boxed = MethodType.methodType(declared).wrap().returnType();
        if (declared.isEnum() && declared.getEnumConstants().length > 0) {
            return Stream.of(declared.getEnumConstants()).limit(100).toList();
        } else if (declared.isArray()) {
            return List.of(
                    Array.newInstance(declared.getComponentType(), 0),
                    Array.newInstance(declared.getComponentType(), 1));
        }
        return known.stream()
                .filter(samples -> boxed.isInstance(samples.get(0)))
                .findFirst()
                .orElseGet(() -> presentOrNot(declared, depth));
    }

    /** Of any other class, only a record is sure to be compared whole if at all. */
    private static List<?> presentOrNot(Class<?> declared, int depth) {
        List<?> absent = Arrays.asList((Object) null);
        if (Fields.isOfTheJdk(declared) || Modifier.isAbstract(declared.getModifiers()) || depth == DEEPEST) {
            return absent;
        }
        try {
            Object made = construct(declared, depth);
            return declared.isRecord() ? Arrays.asList(made, null) : List.of(made);
        } catch (ReflectiveOperationException e) {
            return absent;
        }
    }

    /** An object from the first constructor that takes made-up arguments, in an order that every JVM agrees on. */
    private static Object construct(Class<?> type, int depth) throws ReflectiveOperationException {
        for (Constructor<?> constructor : Stream.of(type.getDeclaredConstructors())
                .sorted(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
                        .thenComparing(Constructor::toString))
                .toList()) {
            try {
                constructor.setAccessible(true);
                return constructor.newInstance(Stream.of(constructor.getParameterTypes())
                        .map(parameter -> samples(parameter, depth + 1).get(0))
                        .toArray());
            } catch (InvocationTargetException refused) { // Another may take them.
            }
        }
        throw new InstantiationException(type.getName());
    }
}
