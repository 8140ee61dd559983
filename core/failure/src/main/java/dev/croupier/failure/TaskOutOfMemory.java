package dev.croupier.failure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An engine reached its own memory limit. Unlike {@link OutOfMemoryError}, it leaves the process sound. */
public final class TaskOutOfMemory extends RuntimeException {
    private static final String ONE_VALUE = ", and is one value, which no plan can split";

    public TaskOutOfMemory(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Only a larger task can mend this one. */
    public static TaskOutOfMemory ofOneValue(String value, long neededBytes, long memory) {
        return new TaskOutOfMemory(
                String.format(
                        Locale.ROOT,
                        "%s needs about %,d MiB where a task has %,d MiB%s",
                        value,
                        neededBytes >> 20,
                        memory >> 20,
                        ONE_VALUE),
                null);
    }

    /** Whether a message, wherever it has travelled, is that of {@link #ofOneValue}. */
    public static boolean isOfOneValue(String message) {
        return message.contains(ONE_VALUE);
    }
}
