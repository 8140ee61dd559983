package dev.croupier.crd;

import com.fasterxml.jackson.databind.deser.std.NullifyingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;

/**
 * A Jackson module that reads {@code spec.pod} as absent. Only the operator needs that field, and preparing to read it
 * loads Kubernetes' pod model, which would slow the start of every other process.
 */
public final class WithoutPodSettings extends SimpleModule {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("unchecked") // It gives null, which is of every type.
    public WithoutPodSettings() {
        addDeserializer((Class<Object>) (Class<?>) PodSettings.class, NullifyingDeserializer.instance);
    }
}
