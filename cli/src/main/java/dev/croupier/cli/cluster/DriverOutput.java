package dev.croupier.cli.cluster;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.failure.Faults;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Prints what a job's driver prints, across broken connections and new drivers. */
public final class DriverOutput implements AutoCloseable {
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);
    private static final Duration EXIT_WAIT = Duration.ofSeconds(10);
    private static final int LAST_READS = 3;

    private final Cluster cluster;
    private final DriverLines lines;
    private final PrintStream err;
    private @Nullable LogStream stream;
    private String pod = "";
    private Instant nextTry = Instant.EPOCH;

    /** With {@code verbose}, Croupier's own log lines are printed too. */
    public DriverOutput(Cluster cluster, PrintStream out, PrintStream err, boolean verbose) {
        this.cluster = cluster;
        this.lines = new DriverLines(out, err, verbose);
        this.err = err;
    }

    /** Makes sure that the current driver is being followed. It does not wait. */
    public void follow(ShuffleJobStatus status) {
        String current = status.driverPod();
        boolean followed = stream != null && stream.isOpen() && pod.equals(current);
        if (current != null && !followed && Instant.now().isAfter(nextTry)) {
            nextTry = Instant.now().plus(RETRY_INTERVAL);
            stream = open(current, true);
        }
    }

    /** Prints the rest, once the job has ended, or says why it cannot. */
    public void finish(ShuffleJobStatus status) throws InterruptedException {
        String last = status.driverPod();
        if (last == null) {
            return;
        }
        boolean complete = status.holding(JobCondition.COMPLETE).isPresent();
        for (int read = 1; ; read++) {
            try {
                awaitExit(last);
                stream = open(last, false);
                stream.drain();
                return;
            } catch (IOException e) {
                // A job can fail before its driver starts, and then there is no output to miss.
                if (!complete) {
                    return;
                }
                if (read == LAST_READS) {
                    err.println("Warning: output may be missing. The log of " + last + " cannot be read: "
                            + Faults.message(e));
                    return;
                }
                Thread.sleep(RETRY_INTERVAL.toMillis());
            }
        }
    }

    @Override
    public void close() {
        if (stream != null) {
            stream.close();
        }
    }

    private LogStream open(String name, boolean follow) {
        close();
        pod = name;
        lines.begin(name);
        return new LogStream(cluster, name, follow, lines::accept);
    }

    /** A driver's last lines reach its log for certain only when it has exited. */
    private void awaitExit(String name) throws InterruptedException {
        Instant deadline = Instant.now().plus(EXIT_WAIT);
        while (isRunning(name) && Instant.now().isBefore(deadline)) {
            Thread.sleep(200);
        }
    }

    private boolean isRunning(String name) {
        try {
            Pod driver = cluster.client().pods().withName(name).get();
            return driver != null
                    && driver.getStatus().getContainerStatuses().stream()
                            .anyMatch(container -> container.getName().equals("croupier")
                                    && container.getState().getRunning() != null);
        } catch (KubernetesClientException e) {
            return false;
        }
    }
}
