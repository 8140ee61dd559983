package dev.croupier.failure;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The store is out of reach or of order. A task may be retried; while a job is being checked, it points to a wrong setting. */
public final class StorageUnreachable extends UncheckedIOException {
    public StorageUnreachable(String message, Throwable cause) {
        super(message, new IOException(cause));
    }

    public JobFailure asInvalidJob() {
        return JobFailure.invalidJob(String.valueOf(getMessage()));
    }
}
