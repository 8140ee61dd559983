package dev.croupier.cli;

import dev.croupier.Main;
import dev.croupier.cli.local.LocalJob;
import dev.croupier.crd.DriverSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Storages;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code croupier explain}. */
@Command(name = "explain", description = "Shows each step's columns, and the plan by stage. Runs nothing.")
final class ExplainCommand implements Callable<Integer> {
    private final PrintStream out;

    @Mixin
    JobOptions options = new JobOptions();

    ExplainCommand(PrintStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        return explain(options.open(), out);
    }

    /** Closes the job. */
    static int explain(LocalJob job, PrintStream out) throws IOException {
        try (job) {
            JobEnvironment environment = job.environment();
            try (Storages unused = environment.storages()) {
                out.print(Main.engine(job.engine()).explain(DriverSpec.of(job.spec()), environment));
            }
        }
        return JobEnding.COMPLETE;
    }
}
