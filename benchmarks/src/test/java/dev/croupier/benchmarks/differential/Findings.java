package dev.croupier.benchmarks.differential;

import dev.croupier.api.Rdd;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What one engine gave for each case, as text, by the case's name. */
final class Findings {
    private final Map<String, String> texts = new TreeMap<>();

    Map<String, String> texts() {
        return texts;
    }

    void dataset(String name, Defined defined, Rdd<?> dataset) {
        value(name, Defined.shape(dataset) + ": " + defined.of(dataset));
    }

    void value(String name, Object value) {
        if (texts.put(name, String.valueOf(value)) != null) {
            throw new IllegalArgumentException("two cases are named " + name);
        }
    }

    /** A property that must hold on both engines, where their records may differ. */
    void holds(String name, boolean property) {
        if (!property) {
            throw new AssertionError("it is not so that " + name);
        }
        value(name, true);
    }

    void refusal(String name, Supplier<?> call) {
        try {
            value(name, "gave " + call.get());
        } catch (UnsupportedOperationException e) {
            value(name, "is unsupported");
        } catch (IllegalArgumentException e) {
            value(name, "is illegal");
        }
    }
}
