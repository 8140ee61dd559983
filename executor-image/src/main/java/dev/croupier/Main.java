package dev.croupier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.driver.Driver;
import dev.croupier.driver.JavaProgram;
import dev.croupier.driver.Steps;
import dev.croupier.executor.Executor;
import dev.croupier.process.Disruption;
import dev.croupier.process.JobProcess;
import dev.croupier.process.MarkedErrors;
import dev.croupier.process.PodLog;
import dev.croupier.process.Termination;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.ShuffleServer;
import java.io.IOException;
import java.io.PrintStream;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Runs one of a job's processes: {@code driver}, {@code executor} or {@code shuffle-server}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        PodLog.configure();
        runAndExit(arguments, process -> {});
    }

    /** Runs the process that the environment describes, and shows it to {@code watcher} first. */
    public static void runAndExit(String[] arguments, Consumer<JobProcess> watcher) {
        Termination termination = new Termination();
        int status = 1;
        try {
            status = run(arguments, watcher.andThen(termination::started));
        } catch (Disruption e) {
            LoggerFactory.getLogger(Main.class).error("Giving up: {}", e.getMessage());
        } catch (Throwable thrown) {
            LoggerFactory.getLogger(Main.class).error("Giving up", thrown);
        } finally {
            Transport.shutdown();
            termination.exit(status);
        }
    }

    /** The process that {@code settings} describe. A driver prints its program's output on {@code out}. */
    public static JobProcess process(ProcessSettings settings, PrintStream out) {
        if (settings instanceof ProcessSettings.Driver driver) {
            return new Driver(driver, driver.common().program() ? new JavaProgram(out) : new Steps(out));
        }
        if (settings instanceof ProcessSettings.Executor executor) {
            return new Executor(executor);
        }
        return new ShuffleServer((ProcessSettings.ShuffleServer) settings);
    }

    private static int run(String[] arguments, Consumer<JobProcess> watcher) throws IOException, InterruptedException {
        JobProcess process;
        try {
            ProcessSettings settings = ProcessSettings.fromEnvironment(System.getenv());
            if (arguments.length != 1 || !arguments[0].equals(settings.role())) {
                throw new IllegalArgumentException("the environment is that of the command " + settings.role());
            }
            if (settings instanceof ProcessSettings.Driver) {
                MarkedErrors.installInPod();
            }
            if (!(settings instanceof ProcessSettings.ShuffleServer)
                    && !settings.common().program()) {
                Preload.databases(settings instanceof ProcessSettings.Executor executor ? executor.cores() : 1);
            }
            process = process(settings, new PrintStream(System.out, true, UTF_8));
        } catch (IllegalArgumentException e) {
            System.err.println("Cannot start: " + e.getMessage()
                    + ". The commands driver, executor and shuffle-server are for the operator to run.");
            return 2;
        }
        watcher.accept(process);
        process.run();
        return process.failedTheJob() ? 1 : 0;
    }
}
