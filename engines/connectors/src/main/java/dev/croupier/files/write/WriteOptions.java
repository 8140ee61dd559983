package dev.croupier.files.write;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.FormatOptions;
import dev.croupier.files.WriteSpec;
import dev.croupier.lines.Compression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A step's options, each of which a format must take, or it is refused. */
final class WriteOptions {
    private final Format format;
    private final Map<String, Object> unused = new LinkedHashMap<>();

    WriteOptions(Format format, FormatOptions options) {
        this.format = format;
        unused.putAll(options.values());
        unused.remove(WriteSpec.MERGE_SCHEMA);
    }

    Optional<String> take(String name) {
        return Optional.ofNullable(unused.remove(name)).map(Object::toString);
    }

    boolean takeSwitch(String name, boolean byDefault) {
        return take(name).map(Boolean::valueOf).orElse(byDefault);
    }

    Optional<String> takeNullValue() {
        if (!(unused.remove("nullValues") instanceof List<?> values)) {
            return Optional.empty();
        }
        if (values.size() != 1 || values.get(0) == null) {
            throw JobFailure.invalidJob("a write spells NULL in one way: give options.nullValues one text, in quotes");
        }
        return Optional.of(values.get(0).toString());
    }

    /** One of the choices, of which the first is the default. */
    String takeCompression(List<String> choices) {
        String compression = take("compression").orElse(choices.get(0)).toLowerCase(Locale.ROOT);
        if (!choices.contains(compression)) {
            throw JobFailure.invalidJob("options.compression for " + format + " is one of " + String.join(", ", choices)
                    + ", not '" + compression + "'");
        }
        return compression;
    }

    void takeUtf8() {
        take("encoding").filter(name -> !name.matches("(?i)utf-?8")).ifPresent(name -> {
            throw JobFailure.invalidJob("files are written in UTF-8, not " + name + ". Remove options.encoding");
        });
    }

    void refuseUnused() {
        if (!unused.isEmpty()) {
            throw JobFailure.invalidJob("options." + unused.keySet().iterator().next() + " does not apply to writing "
                    + format + ". Remove it" + (format == Format.PARQUET ? ", or set format" : ""));
        }
    }

    /** That of a whole file of lines. */
    Compression takeCompression() {
        return Compression.valueOf(
                takeCompression(List.of("none", "gzip", "zstd")).toUpperCase(Locale.ROOT));
    }
}
