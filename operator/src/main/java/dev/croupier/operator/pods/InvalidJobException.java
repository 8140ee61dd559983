package dev.croupier.operator.pods;

/** The job's pods can never be made. The message is for the user. */
public final class InvalidJobException extends RuntimeException {
    public InvalidJobException(String message) {
        super(message);
    }
}
