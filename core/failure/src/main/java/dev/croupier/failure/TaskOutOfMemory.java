package dev.croupier.failure;

import org.jspecify.annotations.Nullable;

/** An engine reached its own memory limit. Unlike {@link OutOfMemoryError}, it leaves the process sound. */
public final class TaskOutOfMemory extends RuntimeException {
    public TaskOutOfMemory(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
