package dev.croupier.simulator;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.PodState.Cause;

/** A process in the cluster, and what the cluster says of it. The two can disagree. */
abstract class Pod extends Actor {
    static final long GRACE_MILLIS = 30_000;

    /** The shuffle volume that it mounts, or null. */
    final Disk disk;

    /** Null until it is placed. */
    Node node;

    PodState state = new PodState.Starting();

    /** Whether its object is being deleted, or is gone. */
    boolean deleted;

    private boolean started;

    Pod(World world, String id, Disk disk) {
        super(world, id);
        this.disk = disk;
    }

    abstract void main();

    /** SIGTERM. */
    void terminate() {
        exit(Cause.EXITED, "it was told to stop");
    }

    final boolean isRunning() {
        return started && isAlive();
    }

    final void start() {
        started = true;
        say(() -> "starts on " + node.name + (disk == null ? "" : " with " + disk.id));
        show(new PodState.Running());
        main();
    }

    final void exit(Cause cause, String why) {
        if (isAlive()) {
            say(() -> "ends: " + why);
            die();
            world.cluster.whenInTouch(node, () -> end(deleted ? Cause.DISRUPTED : cause, why));
        }
    }

    /** Obeys an order to exit. */
    final void dismissed() {
        if (wasAwayForAMinute()) {
            world.mark(Mark.RETURNED_POD_TURNED_AWAY);
        }
        exit(Cause.EXITED, "the coordinator does not want it");
    }

    /** Deletes the object, with a grace period for the process. */
    final void delete() {
        if (deleted) {
            return;
        }
        deleted = true;
        if (!started) {
            die();
        }
        if (!started || state instanceof PodState.Ended) {
            world.cluster.forget(this);
        } else {
            show(new PodState.Stopping("it is being deleted"));
        }
        if (isAlive()) {
            world.cluster.whenInTouch(node, () -> {
                after(0, this::terminate);
                world.cluster.after(GRACE_MILLIS, () -> exit(Cause.DISRUPTED, "its grace period is over"));
            });
        }
    }

    /** Has the cluster take it for ended, whether or not it has. */
    final void end(Cause cause, String why) {
        if (deleted) {
            world.cluster.forget(this);
        } else {
            show(new PodState.Ended(cause, why));
        }
    }

    final void show(PodState next) {
        if (!(state instanceof PodState.Ended) && !state.equals(next)) {
            state = next;
            world.operator.wake();
        }
    }
}
