package dev.croupier.cli.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a job to its end. A watch brings each change, and the last status of a job that is deleted as it ends. A
 * read every few seconds shows whether the cluster is still there.
 */
public final class Follower {
    /** How long a command outlasts a cluster that does not answer: enough for an API server to restart. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration OPERATOR_DELAY = Duration.ofSeconds(15);

    private final RemoteJob job;
    private final Duration patience;
    private final Duration quiet;
    private final PrintStream err;
    private final BlockingQueue<Sighting> sightings = new LinkedBlockingQueue<>();
    private volatile boolean watching;
    private @Nullable Watch watch;
    private Instant answered = Instant.now();
    private Instant asked = Instant.EPOCH;
    private boolean inContact = true;

    /** {@code job} is null if all that is known is that it has gone. */
    private record Sighting(@Nullable GenericKubernetesResource job, boolean gone) {}

    public Follower(RemoteJob job, Duration patience, PrintStream err) {
        this.job = job;
        this.patience = patience;
        this.quiet = patience.dividedBy(24);
        this.err = err;
    }

    /**
     * Gives the status to {@code progress} several times a second.
     *
     * @return the final status, or nothing if {@code stopped} came true first
     */
    public Optional<ShuffleJobStatus> follow(Consumer<ShuffleJobStatus> progress, BooleanSupplier stopped)
            throws InterruptedException {
        GenericKubernetesResource first = job.require();
        String uid = first.getMetadata().getUid();
        ShuffleJobStatus status = RemoteJob.statusOf(first);
        Instant operatorDue = Instant.now().plus(OPERATOR_DELAY);
        try {
            while (!status.finished()) {
                if (stopped.getAsBoolean()) {
                    return Optional.empty();
                }
                progress.accept(status);
                Sighting sighting = next();
                if (sighting != null) {
                    status = read(sighting, uid);
                }
                if (status.conditions() == null && Instant.now().isAfter(operatorDue)) {
                    err.println("Waiting: no operator has taken the job. Does one run, and serve this namespace?");
                    operatorDue = Instant.MAX;
                }
            }
            return Optional.of(status);
        } finally {
            closeWatch();
        }
    }

    private ShuffleJobStatus read(Sighting sighting, String uid) {
        GenericKubernetesResource seen = sighting.job();
        if (seen != null && uid.equals(seen.getMetadata().getUid())) {
            ShuffleJobStatus status = RemoteJob.statusOf(seen);
            if (status.finished() || !sighting.gone()) {
                return status;
            }
            throw new ClusterFault(ClusterFault.Kind.FAILED, job + " was deleted before it ended");
        }
        throw new ClusterFault(ClusterFault.Kind.FAILED, job + " was deleted, and how it ended is not known");
    }

    private @Nullable Sighting next() throws InterruptedException {
        if (sightings.isEmpty() && Instant.now().isAfter(asked.plus(quiet))) {
            ask();
        }
        return sightings.poll(TICK.toMillis(), MILLISECONDS);
    }

    private void ask() throws InterruptedException {
        asked = Instant.now();
        try {
            if (!watching) {
                openWatch();
            }
            Optional<GenericKubernetesResource> found = job.find();
            if (found.isEmpty()) {
                // The watch may be about to bring its last status.
                Thread.sleep(4 * TICK.toMillis());
            }
            sightings.add(new Sighting(found.orElse(null), found.isEmpty()));
            answered = Instant.now();
            inContact = true;
        } catch (KubernetesClientException e) {
            String cause = String.valueOf(ClusterFault.of(e).getMessage());
            if (Instant.now().isAfter(answered.plus(patience))) {
                throw new ClusterFault(
                        ClusterFault.Kind.NO_CONTACT,
                        cause + "\nThe job may still run. To follow it again: croupier watch " + job.name()
                                + " --namespace " + job.cluster().namespace());
            }
            if (inContact) {
                err.println("Trying again: " + cause);
            }
            inContact = false;
        }
    }

    /** A user who may read jobs but not watch them still gets the reads. */
    private void openWatch() {
        closeWatch();
        try {
            watching = true;
            watch = job.resource().watch(new Watcher<>() {
                @Override
                public void eventReceived(Action action, GenericKubernetesResource seen) {
                    if (action != Action.ERROR && action != Action.BOOKMARK) {
                        sightings.add(new Sighting(seen, action == Action.DELETED));
                    }
                }

                @Override
                public void onClose(WatcherException cause) {
                    watching = false;
                }
            });
        } catch (KubernetesClientException e) {
            watching = false;
        }
    }

    private void closeWatch() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }
}
