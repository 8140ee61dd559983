package dev.croupier.protocol;

import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.Faults;
import dev.croupier.failure.JobFailure;
import dev.croupier.proto.Failure;
import java.util.Optional;

/** Failures on the wire. */
public final class Failures {
    private Failures() {}

    public static Failure of(FailureReason reason, String message) {
        return Failure.newBuilder()
                .setReason(Failure.Reason.valueOf(reason.name()))
                .setMessage(message)
                .build();
    }

    /** What was thrown, if it is a fault that must repeat. */
    public static Optional<Failure> fatal(Throwable thrown) {
        return Faults.find(thrown, JobFailure.class).map(failure -> of(failure.reason(), Faults.message(failure)));
    }

    /** A pod of another release may send a reason that this one does not know. */
    public static FailureReason reason(Failure failure) {
        Failure.Reason reason = failure.getReason();
        return reason == Failure.Reason.UNRECOGNIZED || reason == Failure.Reason.UNSPECIFIED
                ? FailureReason.PROGRAM_FAILED
                : FailureReason.valueOf(reason.name());
    }

    public static ActionFailed thrown(Failure failure) {
        return new ActionFailed(reason(failure), failure.getMessage());
    }
}
