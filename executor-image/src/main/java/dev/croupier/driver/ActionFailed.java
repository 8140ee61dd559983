package dev.croupier.driver;

import dev.croupier.proto.Failure;

/** The scheduler has given up on an action. */
final class ActionFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Failure failure;

    ActionFailed(Failure failure) {
        super(failure.getMessage());
        this.failure = failure;
    }

    Failure failure() {
        return failure;
    }
}
