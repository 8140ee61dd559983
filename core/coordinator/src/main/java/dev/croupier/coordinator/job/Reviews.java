package dev.croupier.coordinator.job;

import dev.croupier.scheduler.Decision;
import java.time.Duration;
import java.time.Instant;

/**
 * Says when a job must look at all its pods, which costs as much as it has executors. While tasks only start and
 * succeed, a large job does so more rarely, and so a task costs the same in a job of any size.
 */
final class Reviews {
    /** Well below the shortest of a pod's deadlines. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(1);

    private Instant deadline = Instant.MIN;
    private int batches;

    /** Something has happened that may concern any pod. */
    void demand() {
        deadline = Instant.MIN;
    }

    void note(Decision decision) {
        if (!(decision instanceof Decision.AttemptLaunched || decision instanceof Decision.AttemptAccepted)) {
            demand();
        }
    }

    /** Counts a batch of messages, and says whether a review must follow it. */
    boolean begin(int executors, Instant now) {
        if (++batches < executors && now.isBefore(deadline)) {
            return false;
        }
        batches = 0;
        deadline = now.plus(LONGEST_GAP);
        return true;
    }
}
