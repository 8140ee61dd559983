package dev.croupier.operator.job;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Spares the API server a write for each task. The first status, the final one and a change of {@code Publishing} are written at once. */
final class StatusWriter {
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);

    /** For a job of which only the duration moves, as when it waits in a queue for hours. */
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(10);

    private @Nullable ShuffleJobStatus written;
    private Instant writtenAt = Instant.EPOCH;

    /**
     * Writes the status if it is due. The caller offers the latest one again soon, so none is kept here.
     *
     * @param store says whether it succeeded
     * @return whether this status was stored just now
     */
    boolean offer(ShuffleJobStatus status, Instant now, Predicate<ShuffleJobStatus> store) {
        if ((written != null && !isDue(written, status, now)) || !store.test(status)) {
            return false;
        }
        written = status;
        writtenAt = now;
        return true;
    }

    boolean hasWritten() {
        return written != null;
    }

    private boolean isDue(ShuffleJobStatus old, ShuffleJobStatus status, Instant now) {
        if (status.equals(old)) {
            return false;
        }
        boolean idle =
                Objects.equals(old.conditions(), status.conditions()) && Objects.equals(old.stages(), status.stages());
        return status.finished()
                || !old.holding(JobCondition.PUBLISHING).equals(status.holding(JobCondition.PUBLISHING))
                || Duration.between(writtenAt, now).abs().compareTo(idle ? IDLE_INTERVAL : PROGRESS_INTERVAL) >= 0;
    }
}
