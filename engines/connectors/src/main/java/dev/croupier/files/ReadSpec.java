package dev.croupier.files;

import java.util.List;
import java.util.Optional;

/**
 * A read, with its parameters and defaults filled in.
 *
 * @param format empty to go by the files' names
 * @param columns each a name and a type, or {@code *}
 */
public record ReadSpec(
        List<String> paths,
        Optional<Format> format,
        List<String> columns,
        int minPartitions,
        Optional<String> filenameColumn,
        boolean allowEmpty,
        Optional<Rejects> badRows,
        FormatOptions options) {
    /** Where bad rows go, and how many there may be. */
    public record Rejects(String path, long max) {}
}
