package dev.croupier.process;

import dev.croupier.failure.JobFailure;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FailureReason;
import dev.croupier.storage.StorageUnreachable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what really went wrong, however deeply it was wrapped, and says it with no stack trace. */
public final class Faults {
    private static final int LONGEST_MESSAGE = 16_000;

    /** Bounds the walk, since causes can form a ring. */
    private static final int MOST_CAUSES = 100;

    /** Neither Java nor DuckDB passes on the error number, only the C library's words for it. The last two are
     * the codes of object stores. */
    private static final List<String> DISK_FULL =
            List.of("No space left on device", "Disk quota exceeded", "XMinioStorageFull", "QuotaExceeded");

    private static final List<String> DISK_BROKEN =
            List.of("Input/output error", "Read-only file system", "Stale file handle");

    private Faults() {}

    public static <T extends Throwable> Optional<T> find(Throwable thrown, Class<T> type) {
        return causes(thrown).filter(type::isInstance).map(type::cast).findFirst();
    }

    /** The fault, if it is one that must repeat. */
    public static Optional<Failure> fatal(Throwable thrown) {
        return find(thrown, JobFailure.class)
                .map(failure -> failure(FailureReason.valueOf(failure.reason().name()), message(failure)));
    }

    /** The fault, if it lies with a process or a store that is out of reach. */
    public static Optional<Disruption> disruption(Throwable thrown) {
        return find(thrown, Disruption.class)
                .or(() -> find(thrown, StorageUnreachable.class).map(cause -> new Disruption(message(cause), cause)));
    }

    public static Failure failure(FailureReason reason, String message) {
        return Failure.newBuilder().setReason(reason).setMessage(message).build();
    }

    public static boolean isOutOfMemory(Throwable thrown) {
        return causes(thrown).anyMatch(cause -> cause instanceof TaskOutOfMemory || cause instanceof OutOfMemoryError);
    }

    public static boolean isDiskBroken(IOException fault) {
        return DISK_BROKEN.stream().anyMatch(String.valueOf(fault.getMessage())::contains);
    }

    public static boolean isDiskFull(Throwable thrown) {
        return causes(thrown)
                .anyMatch(cause -> DISK_FULL.stream().anyMatch(String.valueOf(cause.getMessage())::contains));
    }

    /** The message, after the exception's class where that tells the user something. */
    public static String message(Throwable thrown) {
        boolean speaksForItself = thrown instanceof JobFailure
                || thrown instanceof TaskOutOfMemory
                || thrown instanceof Disruption
                || thrown instanceof UncheckedIOException
                || thrown.getClass() == IOException.class;
        String text = speaksForItself ? String.valueOf(thrown.getMessage()) : thrown.toString();
        return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "…" : text;
    }

    private static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }
}
