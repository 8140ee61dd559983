package dev.croupier.cli;

import dev.croupier.cli.local.LocalJob;
import dev.croupier.cli.local.Machine;
import dev.croupier.cli.local.RunFolder;
import dev.croupier.coordinator.pods.NativeCrash;
import dev.croupier.crd.Quantities;
import dev.croupier.failure.CrashNote;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job file, and all that changes how it is planned. */
final class JobOptions {
    @Parameters(paramLabel = "JOB.yaml", description = "A file with one ShuffleJob.")
    Path file = Path.of("");

    @Option(names = "--cores", paramLabel = "N", description = "How many tasks run at once. By default, all cores.")
    @Nullable
    Integer cores;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "The memory that the tasks share, such as 4Gi. By default, half of the machine's.")
    @Nullable
    String memory;

    @Option(
            names = "--volume",
            paramLabel = "NAME=DIR",
            description = "A volume's folder. By default, the one of that name beside the job file.")
    Map<String, Path> volumes = new LinkedHashMap<>();

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Sets one of the job's parameters.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--jar",
            paramLabel = "FILE",
            description = "A jar, or a folder of jars, in place of program.jars. May be repeated.")
    List<Path> jars = new ArrayList<>();

    LocalJob open() throws IOException {
        reportCrash();
        volumes.forEach((name, folder) -> {
            if (folder.toString().isEmpty()) {
                throw JobFailure.invalidJob("--volume " + name + "= names no folder");
            }
        });
        for (Path jar : jars) {
            if (jar.toString().isEmpty() || !Files.exists(jar)) {
                throw JobFailure.invalidJob("--jar: there is no file or folder " + jar);
            }
        }
        return LocalJob.open(file, parameters, volumes, jars, Machine.of(cores, memoryBytes()));
    }

    private @Nullable Long memoryBytes() {
        try {
            return memory == null ? null : Quantities.bytes(memory);
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("--memory: " + e.getMessage());
        }
    }

    /** When a JVM crashes, the launcher repeats its command with this property, only to have the failure reported. */
    private static void reportCrash() throws IOException {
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
