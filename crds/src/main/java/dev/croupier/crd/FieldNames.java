package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;

/** The names that users write. They are the components' own, except where Java reserves the word. */
public final class FieldNames {
    private FieldNames() {}

    public static String of(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }
}
