package dev.croupier.cli.jobfile;

import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The bounds that the API server holds a field to, from the annotations that the CRD is generated from. */
final class Bounds {
    private Bounds() {}

    /** What is wrong with the field's value, if anything. */
    static Optional<String> check(AnnotatedElement field, Object value) {
        if (value instanceof Number number) {
            Min min = field.getAnnotation(Min.class);
            Max max = field.getAnnotation(Max.class);
            if (min != null && number.doubleValue() < min.value()) {
                return Optional.of(number + " is too small. The least is " + (long) min.value() + ".");
            }
            if (max != null && number.doubleValue() > max.value()) {
                return Optional.of(number + " is too large. The most is " + (long) max.value() + ".");
            }
        } else if (value instanceof String text) {
            Pattern pattern = field.getAnnotation(Pattern.class);
            return pattern != null && !text.matches(pattern.value())
                    ? Optional.of("\"" + text + "\" does not match " + pattern.value())
                    : checkSize(field, text.codePointCount(0, text.length()), "characters");
        } else if (value instanceof List<?> list) {
            return checkSize(field, list.size(), "items");
        } else if (value instanceof Map<?, ?> map) {
            return checkSize(field, map.size(), "entries");
        }
        return Optional.empty();
    }

    private static Optional<String> checkSize(AnnotatedElement field, int size, String unit) {
        Size bounds = field.getAnnotation(Size.class);
        if (bounds == null || (size >= bounds.min() && size <= bounds.max())) {
            return Optional.empty();
        }
        return Optional.of(
                size == 0
                        ? "it may not be empty."
                        : "it has " + size + " " + unit + ", but may have from " + bounds.min() + " to " + bounds.max()
                                + ".");
    }
}
