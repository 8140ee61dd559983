package dev.croupier.simulator;

import dev.croupier.coordinator.job.Hold;
import dev.croupier.coordinator.pods.PodState.Cause;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Carries out each kind of {@link Fault}. Whatever it does to the cluster's health, it also undoes in time. */
final class Saboteur {
    private static final long LEASE_MILLIS = 15_000;

    private final World world;
    private final Dice dice;
    private final Cluster cluster;

    /** Faults that are the job's own spend attempts, and must leave one. A driver may crash twice. */
    private int ownFaultsLeft;

    private boolean volumeFilled;
    private int stragglers;
    private int exceptions;
    private Fault current;

    Saboteur(World world) {
        this.world = world;
        dice = world.dice;
        cluster = world.cluster;
        // If one fell on a task's last attempt, it would be the reason that the job gives.
        ownFaultsLeft = world.program.has(Stage.Trait.NEEDS_TOO_MUCH_MEMORY)
                        || world.program.has(Stage.Trait.NEEDS_LARGER_POD)
                        || world.program.has(Stage.Trait.ALWAYS_THROWS)
                ? 0
                : Math.min(2, world.settings.taskAttempts() - 1);
    }

    /** Says whether there was anything to do it to. */
    boolean inflict(Fault fault) {
        current = fault;
        return switch (fault) {
            case POD_KILLED -> toAPod(pod -> pod.exit(Cause.DISRUPTED, "it was killed"));
            case POD_EVICTED -> toAPod(Pod::delete);
            case POD_CRASHES -> ownFaultsLeft-- > 0 && toAPod(pod -> pod.exit(Cause.EXITED, "it crashed"));
            case POD_OUT_OF_MEMORY -> ownFaultsLeft-- > 0 && toAPod(pod -> pod.exit(Cause.OUT_OF_MEMORY, "OOMKilled"));
            case POD_HANGS -> toAPod(pod -> pod.freeze(outage()));
            case POD_CUT_OFF -> toAPod(pod -> pod.cutOff(outage()));
            case CALLS_BREAK -> toAPod(Pod::breakCalls);
            case ALL_EXECUTORS_KILLED -> toTheJob(() -> kill(ExecutorModel.class::isInstance));
            case TASK_THROWS -> ownFaultsLeft-- > 0 && toTheJob(() -> exceptions++);
            case TASK_STRAGGLES -> toTheJob(() -> stragglers++);
            case OUTPUT_DAMAGED -> to(files(), this::damage);
            case OUTPUT_MISSING -> to(files(), this::remove);
            case OUTPUTS_MISSING_THROUGHOUT -> !files().isEmpty() && toTheJob(this::removeOneOfEachShuffle);
            case VOLUME_WIPED -> to(disks(), this::wipe);
            case VOLUME_DESTROYED -> to(disks(), this::destroy);
            case VOLUME_DELETED -> to(disks(), this::delete);
            case VOLUME_FILLS -> !volumeFilled && to(disks(), this::fill);
            case NODE_LOST -> to(nodes(), node -> takeAway(node, Node.FOR_GOOD, Pod::die));
            case NODE_REBOOTS -> to(nodes(), this::reboot);
            case NODE_CUT_OFF -> to(nodes(), this::cutOff);
            case NODE_FILLS -> to(nodes(), node -> node.fullUntil = world.now() + outage());
            case OPERATOR_KILLED -> toTheOperator(this::restart);
            case OPERATOR_PAUSES -> toTheOperator(operator -> pause(operator, outage()));
            case OPERATOR_DEPOSED -> toTheOperator(this::depose);
            case JOB_SUSPENDED -> hold(new Hold.Suspended());
            case JOB_QUEUED -> hold(new Hold.Queued("an older job waits", dice.percent(50)));
            case JOB_RESIZED -> toTheJob(this::resize);
        };
    }

    boolean takeStraggler() {
        return stragglers > 0 && stragglers-- > 0;
    }

    boolean takeException() {
        return exceptions > 0 && exceptions-- > 0;
    }

    /** Shorter or longer than each of the coordinator's waits. */
    private long outage() {
        return dice.delay(3_000, 200_000);
    }

    private void kill(Predicate<Pod> which) {
        cluster.running().stream().filter(which).forEach(pod -> pod.exit(Cause.DISRUPTED, "it was killed"));
    }

    private void damage(Output file) {
        file.damaged = true;
        world.thrift.lost(file);
    }

    private void remove(Output file) {
        file.disk.files.remove(file.attemptId());
        world.thrift.lost(file);
    }

    private void removeOneOfEachShuffle() {
        for (Stage stage : world.program.stages()) {
            if (dice.percent(75)) {
                to(
                        files().stream()
                                .filter(file -> file.stage.name().equals(stage.name()))
                                .toList(),
                        this::remove);
            }
        }
    }

    private void wipe(Disk disk) {
        List.copyOf(disk.files.values()).forEach(this::remove);
    }

    private void destroy(Disk disk) {
        disk.destroyed = true;
        wipe(disk);
        kill(pod -> pod.disk == disk);
    }

    private void delete(Disk disk) {
        destroy(disk);
        disk.claimDeleted = true;
        world.operator.wake();
    }

    private void fill(Disk disk) {
        volumeFilled = true;
        disk.roomInFiles = disk.files.size();
    }

    private void reboot(Node node) {
        takeAway(node, world.now() + outage(), pod -> pod.exit(Cause.DISRUPTED, "its node rebooted"));
    }

    private void cutOff(Node node) {
        long millis = outage();
        takeAway(node, world.now() + millis, pod -> pod.cutOff(millis));
    }

    /** The cluster gives up the node's pods after about a minute, whether or not they still run. */
    private void takeAway(Node node, long until, Consumer<Pod> effect) {
        node.awayUntil = until;
        if (until == Node.FOR_GOOD) {
            cluster.after(outage(), cluster::addNode);
        }
        List<Pod> pods =
                cluster.pods.values().stream().filter(pod -> pod.node == node).toList();
        pods.stream().filter(Pod::isRunning).forEach(effect);
        cluster.after(dice.between(40_000, 75_000), () -> {
            if (world.now() < until) {
                pods.forEach(pod -> pod.end(Cause.DISRUPTED, "its node is lost"));
            }
        });
    }

    private void restart(OperatorModel operator) {
        operator.die();
        cluster.after(dice.delay(500, 60_000), () -> OperatorModel.takeOver(world));
    }

    /** Its callers wait until their pings go unanswered. */
    private void pause(OperatorModel operator, long millis) {
        operator.freeze(millis);
        for (long wait = 30_000; wait < millis; wait += 30_000) {
            cluster.after(wait, operator::breakCalls);
        }
    }

    private void depose(OperatorModel operator) {
        long millis = dice.delay(LEASE_MILLIS + 1_000, 60_000);
        pause(operator, millis);
        cluster.after(LEASE_MILLIS, () -> OperatorModel.takeOver(world));
        cluster.after(millis + dice.between(100, 5_000), operator::die);
    }

    private boolean hold(Hold hold) {
        return cluster.hold.isEmpty()
                && toTheJob(() -> {
                    setHold(Optional.of(hold));
                    cluster.after(dice.delay(100, 200_000), () -> setHold(Optional.empty()));
                });
    }

    private void setHold(Optional<Hold> hold) {
        cluster.say(() -> hold.map(Hold::toString).orElse("resumes the job"));
        cluster.hold = hold;
        world.operator.wake();
    }

    private void resize() {
        cluster.maxExecutors = dice.between(1, 4);
        world.operator.wake();
    }

    private List<Disk> disks() {
        return cluster.disks.values().stream().filter(disk -> disk.node != null).toList();
    }

    private List<Output> files() {
        return disks().stream().flatMap(disk -> disk.files.values().stream()).toList();
    }

    private List<Node> nodes() {
        return cluster.nodes.stream()
                .filter(node -> node.awayUntil <= world.now())
                .toList();
    }

    private boolean toAPod(Consumer<Pod> effect) {
        return to(cluster.running(), effect);
    }

    private boolean toTheOperator(Consumer<OperatorModel> effect) {
        return world.operator.isReachable() && to(List.of(world.operator), effect);
    }

    private boolean toTheJob(Runnable effect) {
        return to(List.of("the job"), job -> effect.run());
    }

    private <T> boolean to(List<T> candidates, Consumer<T> effect) {
        if (candidates.isEmpty()) {
            return false;
        }
        T victim = dice.pick(candidates);
        world.trace("FAULT", () -> current + ": " + victim);
        effect.accept(victim);
        return true;
    }
}
