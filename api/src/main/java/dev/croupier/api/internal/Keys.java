package dev.croupier.api.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hashes and compares keys by value. The hash is the same in every JVM of one job. */
public final class Keys {
    private Keys() {}

    public static int hash(@Nullable Object key) {
        if (key instanceof String text) {
            return text.hashCode();
        }
        if (key instanceof Integer number) {
            return number;
        }
        if (key == null) {
            return 0;
        }
        if (key instanceof Long || key instanceof Double) {
            // Their hashCode folds the halves together, and two ints packed into one would collide by the thousand.
            long bits = key instanceof Double number ? Double.doubleToLongBits(number) : (Long) key;
            return (int) (((bits ^ (bits >>> 29)) * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
        }
        KeyShape shape = KeyShape.of(key.getClass());
        return switch (shape.kind()) {
            case OWN -> key.hashCode();
            case NAME -> (key instanceof Enum<?> constant ? constant.name() : ((Class<?>) key).getName()).hashCode();
            case BYTES -> Arrays.hashCode((byte[]) key);
            case UNORDERED -> shape.parts(key).stream().mapToInt(Keys::hash).sum();
            case ARRAY, LIST, ENTRY, OPTIONAL, FIELDS, COMPARED_FIELDS -> {
                int hash = 1;
                for (Object part : shape.parts(key)) {
                    // With a small factor, (1, 31) and (2, 0) would collide, and so would most of a grid.
                    hash = hash * 0x01000193 + hash(part);
                    hash ^= hash >>> 15;
                }
                shape.checkAgainstEarlierKeys(key, hash);
                yield hash;
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // A shortcut, and all there is to enums and classes.
    public static boolean equal(@Nullable Object first, @Nullable Object second) {
        if (first instanceof String || first instanceof Integer || first instanceof Long) {
            return first.equals(second);
        }
        if (first == second || first == null || second == null) {
            return first == second;
        }
        KeyShape shape = KeyShape.of(first.getClass());
        KeyShape other = KeyShape.of(second.getClass());
        if (shape.kind() != other.kind() || (shape == other && shape.refinesEquals() && !first.equals(second))) {
            return false;
        }
        return switch (shape.kind()) {
            case OWN, COMPARED_FIELDS -> first.equals(second);
            case NAME -> false;
            case BYTES -> Arrays.equals((byte[]) first, (byte[]) second);
            case UNORDERED ->
                first instanceof Map == second instanceof Map && inAnyOrder(shape.parts(first), other.parts(second));
            case LIST, ENTRY, OPTIONAL -> inOrder(shape.parts(first), other.parts(second));
            case ARRAY ->
                (shape == other || (first instanceof Object[] && second instanceof Object[]))
                        && inOrder(shape.parts(first), other.parts(second));
            case FIELDS -> shape == other && inOrder(shape.parts(first), other.parts(second));
        };
    }

    private static boolean inOrder(List<?> first, List<?> second) {
        if (first.size() != second.size()) {
            return false;
        }
        for (int i = 0; i < first.size(); i++) {
            if (!equal(first.get(i), second.get(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean inAnyOrder(List<?> first, List<?> second) {
        return first.size() == second.size() && counts(first).equals(counts(second));
    }

    private static Map<ByValue, Integer> counts(List<?> parts) {
        Map<ByValue, Integer> counts = new HashMap<>();
        parts.forEach(part -> counts.merge(new ByValue(part), 1, Integer::sum));
        return counts;
    }
}
