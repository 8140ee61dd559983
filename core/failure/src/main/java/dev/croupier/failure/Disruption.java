package dev.croupier.failure;

/** Work ended through no fault of its own: it was cancelled, or another process is out of reach. */
public final class Disruption extends RuntimeException {
    public Disruption(String message, Throwable cause) {
        super(message, cause);
    }
}
