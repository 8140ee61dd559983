package dev.croupier.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.Main;
import dev.croupier.coordinator.pods.NativeCrash;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.failure.CrashNote;
import dev.croupier.protocol.ProcessSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of a job's processes as a JVM of its own, with the memory flags that its pod would have. */
public final class ChildJvm implements Child {
    private static final Logger LOG = LoggerFactory.getLogger(ChildJvm.class);

    /** The flags of this JVM that a child needs too. An AOT cache fits only with the native access it was made with. */
    private static final List<String> INHERITED = List.of(
            "-D",
            "-Xlog",
            "-XX:SharedArchiveFile",
            "-XX:AOTCache",
            "--enable-native-access",
            "-XX:Tier",
            "-XX:+IgnoreUnrecognized",
            "--sun-misc-unsafe");

    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with. */
    private static final int HEAP_RAN_OUT = 3;

    /** After SIGINT, SIGKILL and SIGTERM. */
    private static final Set<Integer> ENDED_FROM_OUTSIDE = Set.of(130, 137, 143);

    private final Process process;
    private final CompletableFuture<PodState.Ended> ending;

    ChildJvm(ProcessSettings settings, PrintStream out) {
        this(settings, out, List.of());
    }

    ChildJvm(ProcessSettings settings, PrintStream out, List<String> flags) {
        ProcessBuilder builder = new ProcessBuilder(command(settings));
        builder.command().addAll(1, flags);
        Optional<Path> crashNote =
                scratch(settings).map(folder -> folder.resolve(settings.common().id() + ".note"));
        builder.environment().putAll(settings.toEnvironment());
        builder.environment().remove(CrashNote.VARIABLE);
        crashNote.ifPresent(file -> builder.environment().put(CrashNote.VARIABLE, file.toString()));
        process = Uncheck.get(() -> builder.start());
        String id = settings.common().id();
        // Only the driver's output is the job's: another's can only be the JVM's own last words.
        OutputStream results = settings instanceof ProcessSettings.Driver ? out : OutputStream.nullOutputStream();
        ending = CompletableFuture.runAsync(() -> copyOutput(results), ChildJvm::startThread)
                .thenCombine(
                        CompletableFuture.supplyAsync(() -> followLog(id), ChildJvm::startThread),
                        (unused, lastWords) -> ended(process.onExit().join().exitValue(), lastWords, crashNote));
    }

    /** A child's entry point. It stops when its standard input closes, and so cannot outlive a killed parent. */
    public static void main(String[] arguments) {
        Main.runAndExit(
                arguments,
                process -> startThread(() -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        LOG.warn("Lost the parent process", e);
                    }
                    process.stop();
                    // As after a signal, so that the process has a limited time to end.
                    System.exit(0);
                }));
    }

    @Override
    public CompletableFuture<PodState.Ended> ending() {
        return ending;
    }

    @Override
    public void stop() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            kill();
        }
    }

    @Override
    public void kill() {
        process.toHandle().destroyForcibly();
    }

    private static List<String> command(ProcessSettings settings) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> INHERITED.stream().anyMatch(flag::startsWith))
                .forEach(command::add);
        command.addAll(settings.budget().jvmFlags());
        // DuckDB unpacks itself there, and a child that is stopped or killed does not tidy up.
        scratch(settings).ifPresent(folder -> command.add("-Djava.io.tmpdir=" + folder));
        Stream.of(
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=info",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildJvm.class.getName(),
                        settings.role())
                .forEach(command::add);
        return command;
    }

    private static Optional<Path> scratch(ProcessSettings settings) {
        if (settings instanceof ProcessSettings.Executor executor) {
            return Optional.of(executor.scratch());
        }
        return settings instanceof ProcessSettings.Driver driver ? Optional.of(driver.scratch()) : Optional.empty();
    }

    private void copyOutput(OutputStream results) {
        try {
            process.getInputStream().transferTo(results);
        } catch (IOException e) {
            LOG.warn("Cannot read a child's output", e);
        }
    }

    /** Passes the child's log on to ours, and returns its last line that is no part of a stack trace. */
    private String followLog(String id) {
        String lastWords = "";
        try (BufferedReader log = process.errorReader(UTF_8)) {
            for (String line = log.readLine(); line != null; line = log.readLine()) {
                LOG.info("{}: {}", id, line);
                lastWords = line.startsWith("\t") ? lastWords : line;
            }
        } catch (IOException e) {
            LOG.warn("Cannot read the log of {}", id, e);
        }
        return lastWords;
    }

    private static PodState.Ended ended(int status, String lastWords, Optional<Path> crashNote) {
        Optional<String> crash =
                NativeCrash.explain(status, crashNote.map(CrashNote::read).orElse(""));
        if (crash.isPresent()) {
            return new PodState.Ended(PodState.Cause.EXITED, crash.get());
        }
        String exit = "exit status " + status;
        if (status == HEAP_RAN_OUT) {
            return new PodState.Ended(PodState.Cause.OUT_OF_MEMORY, "its Java heap ran out");
        }
        return ENDED_FROM_OUTSIDE.contains(status)
                ? new PodState.Ended(PodState.Cause.DISRUPTED, "it was killed, with " + exit)
                : new PodState.Ended(PodState.Cause.EXITED, lastWords.isEmpty() ? exit : exit + ": " + lastWords);
    }

    private static void startThread(Runnable work) {
        Thread thread = new Thread(work, "child-pipe");
        thread.setDaemon(true);
        thread.start();
    }
}
