package dev.croupier.failure;

/** The scheduler has given up on an action. The message is complete as it is. */
public final class ActionFailed extends RuntimeException {
    private final FailureReason reason;

    public ActionFailed(FailureReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public FailureReason reason() {
        return reason;
    }
}
