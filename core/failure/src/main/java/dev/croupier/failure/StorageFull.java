package dev.croupier.failure;

import java.io.IOException;
import java.io.UncheckedIOException;

/** An object store has no room, or the bucket has reached its quota. */
public final class StorageFull extends UncheckedIOException {
    public StorageFull(String message, Throwable cause) {
        super(message, new IOException(cause));
    }
}
