package dev.croupier.commit;

import dev.croupier.commit.CommitLog.Entry;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * Publishes some outputs with one commit point: before it a failure leaves all as they were, and after it all only roll
 * forward, by whichever driver comes next. For one output that point is its record. Several each get a record first, and
 * the point is the outcome beside the first.
 */
public final class Commit {
    /** Half a lease apart: five minutes, and the time that the requests take to fail. */
    private static final int OUTAGE_RETRIES = 60;

    private static final int OTHER_RETRIES = 4;
    private static final Duration OTHER_PAUSE = Duration.ofMillis(200);

    private final JobOutputs job;
    private final List<OutputCommitter> outputs;
    private final CommitRecovery recovery;
    private final EarlierRuns earlier;
    private final Optional<String> work;
    private final boolean endsTheJob;
    private final List<Entry> undone = new ArrayList<>();
    private boolean entered;

    /** Whether a record that counts is not yet done. */
    private boolean committed;

    Commit(JobOutputs job, List<OutputCommitter> outputs, boolean endsTheJob) {
        this.endsTheJob = endsTheJob;
        this.work = job.work().digest();
        this.job = job;
        this.outputs = List.copyOf(outputs);
        recovery = new CommitRecovery(job::storage);
        earlier = new EarlierRuns(job, this.outputs, work, recovery);
    }

    /**
     * Completes what earlier drivers left pending at the outputs. One is then {@linkplain OutputCommitter#isPublished
     * published} if that was this job's commit, or that of a job with the same work that never got to its end.
     */
    public void resume() {
        persistently(() -> {
            List<CommitLog> logs = logs(outputs);
            earlier.ownAuthor(logs)
                    .or(() -> earlier.predecessor(logs))
                    .ifPresent(author -> finish(outputs, logs, author));
            logs(unpublished()).forEach(recovery::recover);
            earlier.refuseDoubtfulRepeat(unpublished());
        });
    }

    /** Completes this job's own commit, if an earlier driver made it, and touches nothing else. */
    public void resumeOwn() {
        persistently(() -> {
            List<CommitLog> logs = logs(outputs);
            earlier.ownAuthor(logs).ifPresent(author -> finish(outputs, logs, author));
        });
    }

    /** Completes what any job has left pending at the outputs, and says whether there was something. */
    public boolean completePending() {
        boolean any = logs(outputs).stream().anyMatch(log -> log.pending().isPresent());
        persistently(() -> logs(outputs).forEach(log -> recovery.recover(log.refresh())));
        return any;
    }

    /** Publishes what each output has {@linkplain OutputCommitter#accept accepted}. */
    public void publish() {
        persistently(() -> {
            unpublished().forEach(OutputCommitter::awaitAbandoned);
            while (!unpublished().isEmpty()) {
                advance(unpublished());
            }
        });
    }

    /** Lets a deadline or a signal end the job again, for a program that goes on after this commit. */
    public void release() {
        if (entered) {
            entered = false;
            job.gate().leave();
        }
    }

    /**
     * The last change of all. Whatever stops a job before it, one with the same work can tell that this need not be done
     * again.
     */
    void markDone() {
        persistently(this::markUndone);
    }

    private void markUndone() {
        undone.forEach(
                entry -> entry.addMarker(CommitLog.Marker.DONE, entry.record().writeId()));
        undone.clear();
    }

    /** Takes one step from what the logs show now. A record's number fails its append if they are out of date. */
    private void advance(List<OutputCommitter> left) {
        List<CommitLog> logs = logs(left);
        if (finish(left, logs, job.uid())) {
            return;
        }
        if (logs.stream().anyMatch(log -> log.pending().isPresent())) {
            logs.forEach(log -> recovery.recover(log.refresh()));
            return;
        }
        try {
            propose(left, logs);
        } catch (JobFailure | RunAgain e) {
            // What stood in the way may be the work of another driver of this job.
            if (!finish(left, logs(left), job.uid())) {
                throw e;
            }
        }
    }

    private void propose(List<OutputCommitter> left, List<CommitLog> logs) {
        String id = UUID.randomUUID().toString().replace("-", "");
        List<Location> locations = logs.stream().map(CommitLog::output).toList();
        List<CommitRecord> records = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            List<String> paths =
                    locations.stream().map(locations.get(i)::pathTo).toList();
            records.add(left.get(i)
                    .plan(
                            work,
                            left.size() == 1
                                    ? Optional.empty()
                                    : Optional.of(new CommitRecord.Transaction(id, paths))));
        }
        enter();
        for (int i = 0; i < left.size(); i++) {
            if (!left.get(i).append(logs.get(i), records.get(i))) {
                return;
            }
        }
        if (left.size() > 1) {
            logs.get(0).propose(id, CommitLog.Outcome.COMMIT);
        }
    }

    /** Carries out the records that {@code author} committed at these outputs, and says whether there are any. */
    private boolean finish(List<OutputCommitter> some, List<CommitLog> logs, String author) {
        Map<OutputCommitter, Entry> entries = earlier.entriesOf(author, some, logs);
        if (entries.isEmpty()) {
            return false;
        }
        // A program that runs again passes its finished saves on the way to the one that a deadline must wait for.
        if (!entries.values().stream().allMatch(endsTheJob ? Entry::isDone : Entry::isCarriedOut)) {
            enter();
        }
        committed = true;
        entries.forEach(OutputCommitter::claim);
        recovery.rollForward(
                entries.values().stream().filter(entry -> !entry.isCarriedOut()).toList());
        undone.addAll(entries.values());
        if (endsTheJob) {
            markUndone();
        } else {
            undone.forEach(entry ->
                    entry.addMarker(CommitLog.Marker.APPLIED, entry.record().writeId()));
        }
        entries.forEach((output, entry) -> output.completed(entry.record()));
        committed = false;
        return true;
    }

    private void enter() {
        if (!entered) {
            job.gate().enter();
            entered = true;
        }
    }

    private List<OutputCommitter> unpublished() {
        return outputs.stream().filter(output -> !output.isPublished()).toList();
    }

    private static List<CommitLog> logs(List<OutputCommitter> some) {
        return some.stream().map(OutputCommitter::log).toList();
    }

    /**
     * Waits out a passing fault of the store, which would otherwise cost all the tasks, or end a job whose commit stands.
     * Inside the gate an interrupt is put off, since storage refuses to work for an interrupted thread.
     */
    private void persistently(Runnable attempt) {
        boolean interrupted = false;
        int outages = 0;
        int others = 0;
        try {
            while (true) {
                try {
                    attempt.run();
                    return;
                } catch (UncheckedIOException e) {
                    if (entered && Thread.interrupted()) {
                        interrupted = true;
                        continue;
                    }
                    boolean outage = e instanceof StorageUnreachable;
                    if (outage ? outages++ == OUTAGE_RETRIES : others++ == OTHER_RETRIES) {
                        throw committed && !outage ? new UncheckedIOException(unfinished(e), new IOException(e)) : e;
                    }
                    pause(outage ? job.lease().dividedBy(2) : OTHER_PAUSE, e);
                } catch (JobFailure e) {
                    throw committed ? new JobFailure(e.reason(), unfinished(e), e) : e;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static String unfinished(RuntimeException fault) {
        return fault.getMessage() + ". The write is committed, but not finished: once that is mended, the same job"
                + " run again on the same input finishes it, and writes no row twice";
    }

    private static void pause(Duration time, UncheckedIOException fault) {
        LoggerFactory.getLogger(Commit.class).warn("Trying again: {}", fault.getMessage());
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw fault;
        }
    }
}
