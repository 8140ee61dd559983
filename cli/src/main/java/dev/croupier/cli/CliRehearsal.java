package dev.croupier.cli;

import java.util.ArrayList;
import java.util.List;

/** Runs several commands in one JVM, from which the launcher records what a start needs. */
final class CliRehearsal {
    private CliRehearsal() {}

    /** Each command's arguments end with a semicolon. Stops at the first that fails. */
    public static void main(String[] arguments) {
        OnSignal.runAndExit(() -> runAll(arguments));
    }

    private static int runAll(String[] arguments) {
        Terminal terminal = new Terminal(System.out, System.err, false);
        List<String> command = new ArrayList<>();
        for (String argument : arguments) {
            if (!argument.equals(";")) {
                command.add(argument);
            } else if (Croupier.execute(terminal, command.toArray(String[]::new)) == 0) {
                command.clear();
            } else {
                return JobEnding.FAILED;
            }
        }
        return JobEnding.COMPLETE;
    }
}
