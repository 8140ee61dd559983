package dev.croupier.coordinator.job;

import dev.croupier.coordinator.pods.Pod;
import dev.croupier.coordinator.rpc.Messages;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.OutputStatus;
import dev.croupier.proto.EnterCommitReply;
import dev.croupier.proto.EnterCommitRequest;
import dev.croupier.proto.Failure;
import dev.croupier.proto.LeaveCommitRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Whether a job is past a commit point, and so may not be stopped. A driver gets leave to commit only once that is in
 * the stored status. So the job's next driver and next coordinator both know that there is a commit to finish.
 */
final class CommitPoint {
    /** How long a program has to end after a commit, unless it starts an action. Most end with their last save. */
    static final Duration LAST_WORDS = Duration.ofSeconds(10);

    /** How long a program that runs again has, from its first action, to get back to a commit that may be half done. */
    static final Duration WAY_BACK = Duration.ofMinutes(10);

    private final InstantSource clock;
    private final boolean program;
    private final List<Reply<EnterCommitReply>> waiting = new ArrayList<>();

    private boolean open;
    private Instant quietUntil = Instant.MIN;
    private Instant backBy = Instant.MAX;
    private long requests;
    private List<OutputStatus> published = List.of();

    /** The driver that entered last, and the number that it gave. */
    private String driverId;

    private long entered;

    CommitPoint(InstantSource clock, Inheritance inheritance, boolean program) {
        this.clock = clock;
        this.program = program;
        open = inheritance
                .status()
                .flatMap(stored -> stored.holding(JobCondition.PUBLISHING))
                .isPresent();
        driverId = inheritance.driverId().orElse("");
    }

    /** Whether a commit may be half done, by this driver or an earlier one. */
    boolean isOpen() {
        return open;
    }

    boolean isOpenIn(Pod driver) {
        return isAwaited()
                && driver.id.equals(driverId)
                && driver.ending(clock.instant()).or(driver::stopping).isEmpty();
    }

    boolean protectsTheJob() {
        return isAwaited() || clock.instant().isBefore(quietUntil);
    }

    /** The number of the latest request for leave, while any waits. */
    OptionalLong request() {
        return waiting.isEmpty() ? OptionalLong.empty() : OptionalLong.of(requests);
    }

    List<OutputStatus> published() {
        return published;
    }

    void enter(EnterCommitRequest request, Reply<EnterCommitReply> reply) {
        entered = Math.max(request.getNumber(), enteredBy(request.getDriverId()));
        driverId = request.getDriverId();
        open = true;
        backBy = Instant.MAX;
        requests++;
        waiting.add(reply);
    }

    void allow(long request) {
        if (request == requests) {
            answer(EnterCommitReply.getDefaultInstance());
        }
    }

    void refuse(Failure ending) {
        answer(EnterCommitReply.newBuilder().setRefusal(ending).build());
    }

    void leave(LeaveCommitRequest request) {
        published = request.getOutputsList().stream().map(Messages::output).toList();
        left(request.getDriverId(), request.getCommitsLeft());
    }

    /** A heartbeat can be older than the last entry. */
    void left(String driver, long commitsLeft) {
        if (open && commitsLeft > 0 && commitsLeft >= enteredBy(driver)) {
            open = false;
            quietUntil = clock.instant().plus(LAST_WORDS);
        }
    }

    /**
     * The driver starts an action, so it is not about to end. If it has entered no commit, the open one is an earlier
     * driver's. A job of steps completes that before its first action, so there was none to complete.
     */
    void goesOn(String driver) {
        quietUntil = Instant.MIN;
        if (open && enteredBy(driver) == 0) {
            if (!program) {
                open = false;
            } else if (backBy.equals(Instant.MAX)) {
                backBy = clock.instant().plus(WAY_BACK);
            }
        }
    }

    private boolean isAwaited() {
        return open && clock.instant().isBefore(backBy);
    }

    private long enteredBy(String driver) {
        return driver.equals(driverId) ? entered : 0;
    }

    private void answer(EnterCommitReply answer) {
        waiting.forEach(reply -> reply.send(answer));
        waiting.clear();
    }
}
