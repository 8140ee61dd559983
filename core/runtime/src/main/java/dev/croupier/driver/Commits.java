package dev.croupier.driver;

import dev.croupier.commit.CommitGate;
import dev.croupier.failure.Disruption;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.EnterCommitReply;
import dev.croupier.proto.EnterCommitRequest;
import dev.croupier.proto.LeaveCommitRequest;
import dev.croupier.proto.PublishedOutput;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.Failures;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the coordinator for leave before each commit point, and tells it when the program goes on. */
final class Commits implements CommitGate {
    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

    private final CoordinatorLink coordinator;
    private final String driverId;
    private final Supplier<List<PublishedOutput>> published;

    private long entered;
    private long left;
    private volatile @Nullable Disruption disruption;

    Commits(CoordinatorLink coordinator, String driverId, Supplier<List<PublishedOutput>> published) {
        this.coordinator = coordinator;
        this.driverId = driverId;
        this.published = published;
    }

    @Override
    public void enter() {
        EnterCommitRequest request = EnterCommitRequest.newBuilder()
                .setDriverId(driverId)
                .setNumber(countEntry())
                .build();
        EnterCommitReply reply;
        try {
            reply = coordinator.call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.enterCommit(request));
        } catch (Disruption e) {
            if (Thread.currentThread().isInterrupted()) {
                // A program may interrupt a save of its own, and go on. The next heartbeat says so.
                countExit();
            } else {
                disruption = e;
            }
            throw e;
        }
        if (reply.hasRefusal()) {
            throw Failures.thrown(reply.getRefusal());
        }
    }

    @Override
    public void leave() {
        countExit();
        LeaveCommitRequest request = LeaveCommitRequest.newBuilder()
                .setDriverId(driverId)
                .setCommitsLeft(allLeft())
                .addAllOutputs(published.get())
                .build();
        try {
            coordinator.call(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.leaveCommit(request));
        } catch (Disruption e) {
            LOG.debug("The commit stands, and a heartbeat will say so", e);
        }
    }

    /** The number of the last commit if none is open, and otherwise 0. */
    synchronized long allLeft() {
        return left == entered ? left : 0;
    }

    /** Why leave was not given, if it was not. It stands whatever the program made of the exception. */
    Optional<Disruption> disruption() {
        return Optional.ofNullable(disruption);
    }

    private synchronized long countEntry() {
        return ++entered;
    }

    private synchronized void countExit() {
        left++;
    }
}
