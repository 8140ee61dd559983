package dev.croupier.rdd;

import dev.croupier.api.Function;
import dev.croupier.api.Function2;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Calls functions that may throw anything from iterators that may not. */
final class Calls {
    /** Only carries its cause. */
    static final class Checked extends RuntimeException {
        private Checked(Exception cause) {
            super(cause);
        }
    }

    private Calls() {}

    static <T, R> R apply(Function<T, R> function, T value) {
        try {
            return function.call(value);
        } catch (Exception e) {
            throw carry(e);
        }
    }

    static <A, B, R> R apply(Function2<A, B, R> function, A first, B second) {
        try {
            return function.call(first, second);
        } catch (Exception e) {
            throw carry(e);
        }
    }

    /** Refuses null where a function had to give a pair or an iterator, as no line of the user's would be in the trace. */
    static <R> R given(@Nullable R result, String call) {
        if (result == null) {
            throw new JobFailure(FailureReason.PROGRAM_FAILED, call + ": the function returned null");
        }
        return result;
    }

    static <R> R unchecked(Callable<R> callable) {
        try {
            return callable.call();
        } catch (Exception e) {
            throw carry(e);
        }
    }

    /** What a function really threw. */
    static Throwable thrown(Throwable carried) {
        return carried instanceof Checked && carried.getCause() != null ? carried.getCause() : carried;
    }

    static RuntimeException carry(Exception thrown) {
        return thrown instanceof RuntimeException unchecked ? unchecked : new Checked(thrown);
    }
}
