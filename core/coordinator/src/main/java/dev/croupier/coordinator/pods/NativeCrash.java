package dev.croupier.coordinator.pods;

import java.util.Map;
import java.util.Optional;

/** Knows the exit status of a JVM that a fault in native code has ended. */
public final class NativeCrash {
    /** The JVM aborts when it catches the fault itself. After an overflow of the native stack, it cannot. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(132, "SIGILL", 133, "SIGTRAP", 134, "SIGABRT", 135, "SIGBUS", 136, "SIGFPE", 139, "SIGSEGV");

    private NativeCrash() {}

    /**
     * Says what happened, if it was that.
     *
     * @param lastWords the process's crash note, or else the end of its log
     */
    public static Optional<String> explain(int exitStatus, String lastWords) {
        return Optional.ofNullable(SIGNALS.get(exitStatus))
                .map(signal ->
                        "native code crashed with " + signal + (lastWords.isBlank() ? "" : ", " + lastWords.strip()));
    }
}
