package dev.croupier.program;

/** What {@code System.exit} throws in a program, whose JVM is not its own to end. */
public final class Exit extends Error {
    private static final long serialVersionUID = 1L;

    private final int status;

    private Exit(int status) {
        this.status = status;
    }

    /** Is called in place of {@link System#exit}: see {@link ExitCalls}. */
    @SuppressWarnings("DoNotCallSuggester") // No source calls it.
    public static void exit(int status) {
        throw new Exit(status);
    }

    int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return "the program called System.exit(" + status + ")";
    }

    @Override
    public String toString() {
        return getMessage();
    }
}
