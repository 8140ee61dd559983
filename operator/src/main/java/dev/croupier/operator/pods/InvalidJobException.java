package dev.croupier.operator.pods;

/** The job's pods can never be made. The message is for the user. */
public final class InvalidJobException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InvalidJobException(String message) {
        super(message);
    }
}
