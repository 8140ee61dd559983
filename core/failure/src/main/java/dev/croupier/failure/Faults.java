package dev.croupier.failure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what really went wrong, however deeply it was wrapped, and says it with no stack trace. */
public final class Faults {
    private static final int LONGEST_MESSAGE = 16_000;

    /** Bounds the walk, since causes can form a ring. */
    private static final int MOST_CAUSES = 100;

    private Faults() {}

    public static <T extends Throwable> Optional<T> find(Throwable thrown, Class<T> type) {
        return causes(thrown).filter(type::isInstance).map(type::cast).findFirst();
    }

    /** The fault, if it lies with a process or a store that is out of reach. */
    public static Optional<Disruption> disruption(Throwable thrown) {
        return find(thrown, Disruption.class)
                .or(() -> find(thrown, StorageUnreachable.class).map(cause -> new Disruption(message(cause), cause)));
    }

    public static boolean isOutOfMemory(Throwable thrown) {
        return causes(thrown).anyMatch(cause -> cause instanceof TaskOutOfMemory || cause instanceof OutOfMemoryError);
    }

    public static boolean isDiskFull(Throwable thrown) {
        return OsError.NO_SPACE.caused(thrown)
                || find(thrown, StorageFull.class).isPresent();
    }

    /** The message, after the exception's class where that tells the user something. */
    public static String message(Throwable thrown) {
        boolean speaksForItself = thrown instanceof JobFailure
                || thrown instanceof ActionFailed
                || thrown instanceof TaskOutOfMemory
                || thrown instanceof Disruption
                || thrown instanceof UncheckedIOException
                || thrown.getClass() == IOException.class;
        String text = speaksForItself ? String.valueOf(thrown.getMessage()) : thrown.toString();
        return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "…" : text;
    }

    static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }
}
