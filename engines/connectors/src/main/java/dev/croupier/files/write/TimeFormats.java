package dev.croupier.files.write;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The options {@code dateFormat} and {@code timestampFormat}. */
record TimeFormats(@Nullable String date, @Nullable String timestamp) implements Serializable {
    static TimeFormats of(WriteOptions options) {
        return new TimeFormats(
                options.take("dateFormat").orElse(null),
                options.take("timestampFormat").orElse(null));
    }

    /** The format for {@code strftime}, if the type has one. */
    Optional<String> format(DataType type) {
        return Optional.ofNullable(
                type.sql().equals("DATE") ? date : type.sql().matches("TIMESTAMP[\\w ]*") ? timestamp : null);
    }

    /** See {@link OutputFormat#spelling}. */
    Map<String, String> spelling() {
        return new TreeMap<>(Map.of(
                "dateFormat", requireNonNullElse(date, ""), "timestampFormat", requireNonNullElse(timestamp, "")));
    }
}
