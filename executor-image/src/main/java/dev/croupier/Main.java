package dev.croupier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.croupier.driver.Driver;
import dev.croupier.driver.JavaProgram;
import dev.croupier.driver.Steps;
import dev.croupier.executor.Executor;
import dev.croupier.process.Disruption;
import dev.croupier.process.JobProcess;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.ShuffleServer;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/** Runs one of a job's processes: {@code driver}, {@code executor} or {@code shuffle-server}. */
public final class Main {
    /** How long a process has to clean up after a signal. Kubernetes kills it after 30 s. */
    public static final int GRACE_SECONDS = 20;

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        System.exit(run(arguments));
    }

    /** The process that {@code settings} describe. A driver prints its program's output on {@code out}. */
    public static JobProcess process(ProcessSettings settings, PrintStream out) {
        if (settings instanceof ProcessSettings.Driver driver) {
            return new Driver(driver, driver.common().program() ? new JavaProgram() : new Steps(out));
        }
        if (settings instanceof ProcessSettings.Executor executor) {
            return new Executor(executor);
        }
        return new ShuffleServer((ProcessSettings.ShuffleServer) settings);
    }

    private static int run(String[] arguments) throws InterruptedException {
        JobProcess process;
        try {
            ProcessSettings settings = ProcessSettings.fromEnvironment(System.getenv());
            if (arguments.length != 1 || !arguments[0].equals(settings.role())) {
                throw new IllegalArgumentException("the environment is that of the command " + settings.role());
            }
            if (settings instanceof ProcessSettings.Driver) {
                Preload.forDriver();
            }
            if (!(settings instanceof ProcessSettings.ShuffleServer)
                    && !settings.common().program()) {
                Preload.forSteps();
            }
            process = process(settings, new PrintStream(System.out, true, UTF_8));
        } catch (IllegalArgumentException e) {
            System.err.println("Cannot start: " + e.getMessage()
                    + ". The commands driver, executor and shuffle-server are for the operator to run.");
            return 2;
        }
        CountDownLatch ended = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process, ended)));
        try {
            process.run();
            return 0;
        } catch (Disruption e) {
            LoggerFactory.getLogger(Main.class).error("Giving up: {}", e.getMessage());
            return 1;
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(Main.class).error("Giving up", e);
            return 1;
        } finally {
            Transport.shutdown();
            ended.countDown();
        }
    }

    private static void stop(JobProcess process, CountDownLatch ended) {
        process.stop();
        try {
            if (!ended.await(GRACE_SECONDS, SECONDS)) {
                LoggerFactory.getLogger(Main.class).warn("Exiting with work still running");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
