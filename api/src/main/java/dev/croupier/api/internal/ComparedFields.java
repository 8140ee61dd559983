package dev.croupier.api.internal;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that a class's own {@code equals} compares as they are, by asking it about made-up objects that differ
 * in one field. No real key takes part, so each JVM finds the same. A field in doubt is left out, which is always safe:
 * a hash of fewer fields only brings more keys together.
 */
final class ComparedFields {
    private final Class<?> type;

    /** For each field, the value that it has in the standard object, and then the values that should change that. */
    private final Map<Field, List<?>> values = new LinkedHashMap<>();

    private ComparedFields(Class<?> type) {
        this.type = type;
        Fields.of(type).forEach(field -> values.put(field, samples(field.getType())));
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
        Object made = blank(type);
        for (Map.Entry<Field, @Nullable Object> each : state.entrySet()) {
            each.getKey().set(made, each.getValue());
        }
        return made;
    }

    private static List<?> samples(Class<?> declared) {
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
                List.of(new BigDecimal("1.0"), new BigDecimal("1.00")));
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
                .orElseGet(() -> presentOrNot(declared));
    }

    /** Of any other class, only a value of the JDK or a record is sure to be compared whole if at all. */
    private static List<?> presentOrNot(Class<?> declared) {
        if (Modifier.isAbstract(declared.getModifiers()) || declared == Class.class) {
            return Arrays.asList((Object) null);
        }
        return Fields.isOfTheJdk(declared) || declared.isRecord()
                ? Arrays.asList(blank(declared), null)
                : List.of(blank(declared));
    }

    private static Object blank(Class<?> type) {
        return ServiceLoader.load(Instantiator.class, Instantiator.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .blank(type);
    }
}
