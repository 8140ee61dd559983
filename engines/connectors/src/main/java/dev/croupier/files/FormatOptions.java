package dev.croupier.files;

import java.util.Map;
import java.util.Optional;

/** The options that a job has set, by name. Each value is a String, a Boolean, an Integer or a list of Strings. */
public record FormatOptions(Map<String, ?> values) {
    public static final FormatOptions NONE = new FormatOptions(Map.of());

    public <T> Optional<T> get(String name, Class<T> type) {
        return Optional.ofNullable(values.get(name)).map(type::cast);
    }
}
