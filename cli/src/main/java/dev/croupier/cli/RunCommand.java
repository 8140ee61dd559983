package dev.croupier.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.cli.local.LocalJob;
import dev.croupier.cli.local.LocalRun;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkStatusFile();
        Progress progress = new Progress(terminal);
        LocalRun run = processes ? LocalRun.inChildJvms(progress.results()) : LocalRun.inThreads(progress.results());
        try (OnSignal unused = new OnSignal(run::cancel)) {
            ShuffleJobStatus status;
            try (LocalJob job = options.open()) {
                status = run.run(job, progress::show);
            } catch (JobFailure failure) {
                status = Ending.of(failure);
            }
            progress.finish(status);
            int exit = Ending.report(status, terminal.err());
            if (statusFile != null) {
                Files.writeString(statusFile, Json.of(status) + "\n");
            }
            return exit;
        }
    }

    /** Finds out now, and not after an hour's work, that the status has nowhere to go. */
    private void checkStatusFile() throws IOException {
        if (statusFile == null) {
            return;
        }
        boolean exists = Files.exists(statusFile);
        Path written = exists ? statusFile : statusFile.toAbsolutePath().resolveSibling(".");
        if (Files.isDirectory(statusFile) || !Files.isWritable(written)) {
            throw JobFailure.invalidJob("--status: cannot write the file " + statusFile);
        }
        if (exists && Files.exists(options.file) && Files.isSameFile(statusFile, options.file)) {
            throw JobFailure.invalidJob("--status would replace the job file");
        }
    }

    /** A class of its own, so that only a run that writes its status pays for the mapper. */
    private static final class Json {
        private static final ObjectMapper MAPPER = new ObjectMapper();

        static String of(ShuffleJobStatus status) throws IOException {
            return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(status);
        }
    }
}
