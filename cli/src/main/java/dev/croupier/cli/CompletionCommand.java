package dev.croupier.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code croupier completion}. */
@Command(name = "completion", description = "Prints a shell's completion script: source <(croupier completion bash)")
final class CompletionCommand implements Callable<Integer> {
    private static final String ZSH_SETUP = "(( $+functions[compdef] )) || { autoload -U +X compinit && compinit; }\n";

    private final PrintStream out;

    enum Shell {
        bash,
        zsh
    }

    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash, the default, or zsh.")
    Shell shell = Shell.bash;

    @Spec
    @Nullable
    CommandSpec spec;

    CompletionCommand(PrintStream out) {
        this.out = out;
    }

    @Override
    public Integer call() {
        out.print(shell == Shell.zsh ? ZSH_SETUP : "");
        out.print(AutoComplete.bash(
                "croupier", requireNonNull(spec).root().commandLine().setCommandName("croupier")));
        return JobEnding.COMPLETE;
    }
}
