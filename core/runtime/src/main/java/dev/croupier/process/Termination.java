package dev.croupier.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.croupier.protocol.JobProcess;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What a JVM that runs one of a job's processes does on SIGTERM: it drains the process, and exits with its status. */
public final class Termination {
    /** Kubernetes kills a pod 30 s after SIGTERM, and cancelling and reporting what is left takes a moment. */
    private static final Duration DRAINING = Duration.ofSeconds(24);

    private static final int LIMIT_SECONDS = 28;

    private final CompletableFuture<JobProcess> process = new CompletableFuture<>();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final Thread hook = new Thread(this::drainAndHalt, "termination");

    /** Takes effect at once: a pod may be deleted while it starts. */
    public Termination() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public void started(JobProcess started) {
        process.complete(started);
    }

    /** Ends the JVM, now that the process has ended. */
    public void exit(int exitStatus) {
        status.complete(exitStatus);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The signal has come, and the hook ends the JVM.
        }
        System.exit(exitStatus);
    }

    /** Left to itself the JVM would exit with 143, which Kubernetes shows as Error. */
    private void drainAndHalt() {
        ExitCall.find().ifPresent(message -> {
            System.out.flush();
            System.err.println(message);
            int failed = process.thenAccept(running -> running.abort(message))
                    .handle((done, fault) -> 1)
                    .join();
            Runtime.getRuntime().halt(failed);
        });

        if (process.isDone() && !status.isDone()) {
            process.join().drain(DRAINING);
            status.completeOnTimeout(0, LIMIT_SECONDS, SECONDS).join();
        }
        System.out.flush();
        Runtime.getRuntime().halt(status.getNow(0));
    }
}
