package dev.croupier.simulator;

/** A broken promise. It is an error, so that the coordinator's guard against its own bugs does not swallow it. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    Violation(String message) {
        super(message);
    }
}
