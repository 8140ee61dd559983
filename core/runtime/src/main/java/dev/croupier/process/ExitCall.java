package dev.croupier.process;

import java.util.Optional;
import java.util.stream.Stream;

/** A call of {@link System#exit} in a user's code. The JVM cannot refuse one, but a shutdown hook can see who made it. */
public final class ExitCall {
    private ExitCall() {}

    /** For a shutdown hook: what to tell the user, if such a call is why the JVM ends. Its thread never returns. */
    public static Optional<String> find() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(stack -> Stream.of(stack)
                        .dropWhile(frame -> !isExit(frame))
                        .filter(frame -> frame.getModuleName() == null)
                        .limit(1))
                .filter(caller -> !caller.getClassName().startsWith("dev.croupier."))
                .findFirst()
                .map(caller -> "the program called System.exit, at " + caller.getClassName() + "."
                        + caller.getMethodName() + "(" + caller.getFileName() + ":" + caller.getLineNumber()
                        + "). Return from run to complete the job, or throw to fail it");
    }

    private static boolean isExit(StackTraceElement frame) {
        return frame.getClassName().equals(Runtime.class.getName())
                && frame.getMethodName().equals("exit");
    }
}
