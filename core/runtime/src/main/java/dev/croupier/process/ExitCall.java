package dev.croupier.process;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A call of {@link System#exit} in a user's code. The JVM cannot refuse one, but a shutdown hook can see who made it. */
public final class ExitCall {
    /** An engine may be the nearest caller, if a function is {@code System::exit} itself. */
    private static final Pattern OUR_EXITS = Pattern.compile("dev\\.croupier\\.(process\\.|cli\\.|PodRehearsal)");

    private ExitCall() {}

    /** For a shutdown hook: what to tell the user, if such a call is why the JVM ends. Its thread never returns. */
    public static Optional<String> find() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(stack -> Stream.of(stack)
                        .dropWhile(frame -> !frame.toString().contains("/java.lang.Runtime.exit("))
                        .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
                        .limit(1))
                .filter(caller -> !OUR_EXITS.matcher(caller.getClassName()).lookingAt())
                .findFirst()
                .map(caller -> "the program called System.exit, at " + caller.getClassName() + "."
                        + caller.getMethodName() + "(" + caller.getFileName() + ":" + caller.getLineNumber()
                        + "). Return from run to complete the job, or throw to fail it");
    }
}
