package dev.croupier.coordinator.pods;

import dev.croupier.coordinator.pods.PodState.Cause;
import dev.croupier.coordinator.pods.PodState.Ended;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.Failure;
import dev.croupier.protocol.Failures;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Bounds how often one kind of pod is replaced, so that a crash loop ends the job. Disruptions have a wider bound. */
public final class Restarts {
    private static final int DISRUPTIONS_FOR_EACH_CRASH = 10;

    private final String who;
    private final int crashLimit;
    private final FailureReason reason;
    private final UnaryOperator<String> memoryAdvice;
    private int crashes;
    private int disruptions;

    public Restarts(String who, int crashLimit, FailureReason reason, UnaryOperator<String> memoryAdvice) {
        this.who = who;
        this.crashLimit = crashLimit;
        this.reason = reason;
        this.memoryAdvice = memoryAdvice;
    }

    /** Counts an ending, and returns the job's failure if it is one too many. */
    public Optional<Failure> charge(Ended ended) {
        if (ended.cause() == Cause.DISRUPTED) {
            return ++disruptions < crashLimit * DISRUPTIONS_FOR_EACH_CRASH
                    ? Optional.empty()
                    : failure(reason, who + " was disrupted " + disruptions + " times: " + ended.message());
        }
        if (++crashes < crashLimit) {
            return Optional.empty();
        }
        String message = who + " crashed " + crashes + " times: " + ended.message();
        return ended.cause() == Cause.OUT_OF_MEMORY
                ? failure(FailureReason.OUT_OF_MEMORY, memoryAdvice.apply(message))
                : failure(reason, message);
    }

    /** The job is getting on in spite of them. */
    public void forgiveDisruptions() {
        disruptions = 0;
    }

    public void reset() {
        crashes = 0;
        disruptions = 0;
    }

    private static Optional<Failure> failure(FailureReason reason, String message) {
        return Optional.of(Failures.of(reason, message));
    }
}
