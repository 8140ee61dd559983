package dev.croupier.rdd.program;

/** An exception that left a program. The message has the user's line, and is meant for the user as it is. */
public final class ProgramThrew extends RuntimeException {
    ProgramThrew(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The name of this class would tell the user nothing.
    public String toString() {
        return String.valueOf(getMessage());
    }
}
