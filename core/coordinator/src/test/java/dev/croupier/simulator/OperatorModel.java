package dev.croupier.simulator;

import dev.croupier.coordinator.job.Hold;
import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.JobDefinition;
import dev.croupier.coordinator.job.SimulatedCoordinator;
import dev.croupier.coordinator.job.Snapshot;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.protocol.JobIdentity;
import java.util.Optional;

/** One life of the operator: a real coordinator, and a reconciler that only acts while it leads. */
final class OperatorModel extends Actor {

    final SimulatedCoordinator coordinator;
    final int number;
    private Optional<Hold> hold;
    private int maxExecutors;
    private boolean woken;
    private boolean driverPlaced;
    private Wanted lastWanted;

    private OperatorModel(World world, int number) {
        super(world, "operator-" + number);
        this.number = number;
        hold = world.cluster.hold;
        maxExecutors = world.settings.executors();
        coordinator = new SimulatedCoordinator(
                new JobDefinition(
                        new JobIdentity("uid", "token"),
                        "uid",
                        "simulated",
                        world.settings.spec(),
                        World.START,
                        world.cluster.inheritance(),
                        hold),
                // Messages that arrive close together make one batch.
                batch -> after(world.dice.between(10, 250), batch),
                () -> World.START.plusMillis(world.now()),
                world.dice.split(),
                this::wake);
    }

    static void takeOver(World world) {
        OperatorModel operator = new OperatorModel(world, world.operator == null ? 1 : world.operator.number + 1);
        operator.say(() -> "opens the job");
        world.operator = operator;
        world.thrift.operatorChanged();
        operator.forfeitVolumesIfAsked();
        operator.wake();
        operator.tick();
    }

    boolean leads() {
        return world.operator == this;
    }

    /** Has it reconcile soon. */
    void wake() {
        if (!woken) {
            woken = true;
            after(world.dice.between(10, 300), this::reconcile);
        }
    }

    private void tick() {
        coordinator.tick();
        onNextBeat(this::tick);
    }

    private void reconcile() {
        woken = false;
        if (!leads()) {
            return;
        }
        Cluster cluster = world.cluster;
        Job job = coordinator.job();
        if (!hold.equals(cluster.hold)) {
            hold = cluster.hold;
            job.hold(hold);
        }

        if (maxExecutors != cluster.maxExecutors) {
            maxExecutors = cluster.maxExecutors;
            job.setMaxExecutors(maxExecutors);
        }
        for (Disk disk : cluster.disks.values()) {
            if (disk.claimDeleted) {
                job.volumeLost(disk.id);
            }
        }
        Snapshot snapshot = job.snapshot();
        Wanted wanted = snapshot.wanted();
        if (!wanted.equals(lastWanted)) {
            lastWanted = wanted;
            say(() -> "wants " + describe(wanted));
            world.consistency.wanted(wanted);
            world.thrift.held(wanted.held());
        }
        cluster.store(snapshot.status());
        job.observe(cluster.converge(wanted));
        Pod driver = cluster.pods.get(wanted.driverId());
        if (!driverPlaced && driver != null && driver.node != null) {
            driverPlaced = true;
            job.driverPlaced();
        }
        forfeitVolumesIfAsked();
    }

    private void forfeitVolumesIfAsked() {
        if (hold.orElse(null) instanceof Hold.Queued queued && !queued.keepsVolumes()) {
            world.cluster.disks.values().forEach(world.thrift::forfeited);
        }
    }

    private static String describe(Wanted wanted) {
        return (wanted.held() ? "no pods; then " : "") + wanted.driverId() + " "
                + wanted.volumes().stream()
                        .map(volume -> volume.serverId() + "@" + volume.id())
                        .toList()
                + " "
                + wanted.executors().stream().map(Wanted.Executor::id).toList();
    }
}
