package dev.croupier.cli;

import dev.croupier.Main;
import dev.croupier.cli.local.LocalJob;
import dev.croupier.cli.local.LocalRun;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.Engine;
import dev.croupier.ui.report.Report;
import dev.croupier.ui.report.StageHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code croupier run}. */
@Command(name = "run", description = "Runs a job on this machine, with no cluster.")
final class RunCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    JobOptions options = new JobOptions();

    @Option(names = "--processes", description = "Gives the driver, the shuffle server and each executor its own JVM.")
    boolean processes;

    @Option(names = "--status", paramLabel = "FILE", description = "Writes the job's final status there, as JSON.")
    @Nullable
    Path statusFile;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Writes a page with the stage graph, a timeline and skew.")
    @Nullable
    Path reportFile;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        ResultFile.check("--status", statusFile, options.file);
        ResultFile.check("--report", reportFile, options.file);
        StageHistory history = new StageHistory();
        String name = String.valueOf(options.file.getFileName());
        Progress progress = Progress.ofAJob(terminal);
        LocalRun run = processes ? LocalRun.inChildJvms(progress.results()) : LocalRun.inThreads(progress.results());
        try (OnSignal unused = OnSignal.run(run::cancel)) {
            ShuffleJobStatus status;
            try (LocalJob job = options.open()) {
                name = job.name();
                if (!processes) {
                    Main.engine(job.engine())
                            .preload(Engine.FOR_A_DRIVER + job.machine().cores());
                }
                status = run.run(job, now -> {
                    progress.show(now);
                    history.add(now);
                });
            } catch (JobFailure failure) {
                status = JobEnding.of(failure);
            }
            progress.finish(status);
            int exit = JobEnding.report(status, terminal.err());
            ResultFile.writeStatus(statusFile, status);
            if (reportFile != null) {
                Files.writeString(reportFile, new Report(name, status, history.through(status), Instant.now()).html());
            }
            return exit;
        }
    }
}
