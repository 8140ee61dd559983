package dev.croupier.tables.model;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Takes our own failures out of the wrappers that a table's library puts around them, and words the library's own. */
public final class LibraryCalls {
    private LibraryCalls() {}

    /**
     * Throws an {@link UncheckedIOException} for a fault that may pass, and a {@link JobFailure} for any other.
     *
     * @param mayPass tells those of the library's own that may
     */
    public static <T> T on(String table, Predicate<Throwable> mayPass, Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException thrown) {
            for (Throwable cause : ExceptionUtils.getThrowableList(thrown)) {
                if (cause instanceof JobFailure failure) {
                    throw String.valueOf(failure.getMessage()).contains(table) ? failure : failure.at(table);
                } else if (cause instanceof StorageUnreachable unreachable) {
                    throw unreachable;
                }
            }
            String message = table + ": " + thrown.getMessage()
                    + (thrown.getCause() == null
                            ? ""
                            : ": " + ExceptionUtils.getRootCause(thrown).getMessage());
            if (thrown instanceof UncheckedIOException || mayPass.test(thrown)) {
                throw new UncheckedIOException(message, new IOException(thrown));
            }
            throw new JobFailure(FailureReason.INVALID_JOB, message, thrown);
        }
    }
}
