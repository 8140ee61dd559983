package dev.croupier.coordinator.job;

import dev.croupier.coordinator.pods.Launcher;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.failure.FailureReason;
import java.util.Map;
import java.util.Optional;

/** An open job. Any thread may call these, and none blocks: each change shows in a later snapshot. */
public interface Job extends AutoCloseable {
    Snapshot snapshot();

    /** Takes what {@link Launcher#converge} returned. */
    void observe(Map<String, PodState> pods);

    /**
     * Says that the driver has the room that it needs. A new job then starts its first executor and volume beside it,
     * where otherwise they wait for the first action.
     */
    void driverPlaced();

    /** Follows a change of {@code executors.max}. */
    void setMaxExecutors(int max);

    /** Gives up a shuffle volume at once, because it has been deleted. */
    void volumeLost(String volumeId);

    /**
     * Takes all of the job's pods away, or with nothing lets it go on: a new driver then finds the finished stages. It
     * may be repeated, and one hold may follow another. It waits as {@link #stop} does.
     */
    void hold(Optional<Hold> hold);

    /**
     * Lets the driver pass a commit point. Whoever stores the job's status calls it once that of the snapshot with this
     * request is stored, and any other launcher at once.
     */
    void allowCommit(long request);

    /**
     * Ends the job as failed, but not past a commit point. The job then ends as its driver says, unless that is a
     * program's and goes on to other work.
     */
    void stop(FailureReason reason, String message);

    /** Ends a job that cannot go on as failed, unless it has ended already. */
    void fail(FailureReason reason, String message);

    /** Forgets the job. From now on its pods are refused, and its servers empty their volumes. */
    @Override
    void close();
}
