package dev.croupier.cli;

import dev.croupier.cli.local.Machine;
import dev.croupier.cli.local.RunFolder;
import dev.croupier.coordinator.pods.NativeCrash;
import dev.croupier.crd.Quantities;
import dev.croupier.failure.CrashNote;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** All that changes how a job is planned on this machine. */
final class MachineOptions {
    @Option(names = "--cores", paramLabel = "N", description = "How many tasks run at once. By default, all cores.")
    @Nullable
    Integer cores;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "The memory that the tasks share, such as 4Gi. By default, half of the machine's.")
    @Nullable
    String memory;

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Sets one of the job's parameters.")
    Map<String, String> parameters = new LinkedHashMap<>();

    Machine machine() {
        try {
            return Machine.of(cores, memory == null ? null : Quantities.bytes(memory));
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("--memory: " + e.getMessage());
        }
    }

    /** When a JVM crashes, the launcher repeats its command with this property, only to have the failure reported. */
    static void reportCrash() throws IOException {
        Integer status = Integer.getInteger("croupier.crashed");
        if (status != null) {
            String steps = CrashNote.read(Path.of(System.getenv(CrashNote.VARIABLE)));
            // Making a folder removes the one that the crash has left.
            RunFolder.create().close();
            throw new JobFailure(
                    FailureReason.PROGRAM_FAILED,
                    NativeCrash.explain(status, steps).orElseThrow());
        }
    }
}
