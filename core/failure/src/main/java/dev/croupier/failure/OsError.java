package dev.croupier.failure;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * An error of the operating system that we act on. Neither the JDK nor DuckDB passes on its number, only the C library's
 * words for it, so this is the one place that reads those.
 */
public enum OsError {
    NO_SPACE("No space left on device", "Disk quota exceeded"),
    READ_ONLY("Read-only file system"),
    BROKEN_DISK("Input/output error", "Stale file handle"),
    UNSUPPORTED("Operation not permitted", "Operation not supported", "Function not implemented");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is.
    private final List<String> words;

    OsError(String... words) {
        this.words = List.of(words);
    }

    /** Looks only at what I/O threw, since any other message may quote a user's data. */
    public boolean caused(Throwable thrown) {
        return Faults.causes(thrown)
                .filter(OsError::comesFromIo)
                .map(cause -> String.valueOf(cause.getMessage()))
                .anyMatch(message -> words.stream().anyMatch(message::contains));
    }

    private static boolean comesFromIo(Throwable cause) {
        return cause instanceof SQLException
                ? String.valueOf(cause.getMessage()).startsWith("IO Error")
                : cause instanceof IOException && cause.getCause() == null;
    }
}
