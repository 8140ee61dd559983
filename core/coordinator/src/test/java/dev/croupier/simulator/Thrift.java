package dev.croupier.simulator;

import dev.croupier.proto.Inventory;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.Task;
import dev.croupier.simulator.Ledger.Entry;
import dev.croupier.simulator.Ledger.Excuse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The oracle for "only work that was really lost is done again". Once an attempt counts, its task may not be launched
 * again, nor its output deleted or replaced, until the world has given an {@link Excuse}.
 */
final class Thrift {
    // The two waits that the manual promises, less one tick and the time that a message takes.
    private static final long RETIRE_MILLIS = 117_000;
    private static final long INVENTORY_MILLIS = 27_000;

    private final World world;
    private final Ledger ledger;
    private final Set<String> launched = new HashSet<>();

    private final Map<String, Long> lastServed = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<String> inventoried = new HashSet<>();
    private final Set<String> overflowed = new HashSet<>();
    private final Set<String> forfeited = new HashSet<>();
    private long operatorSince;
    private long driverSince;
    private long actionSince;
    private long resumedAt;
    private boolean held;

    Thrift(World world) {
        this.world = world;
        ledger = new Ledger(world);
    }

    void launched(OperatorModel operator, Task task) {
        if (!operator.leads()) {
            world.mark(Mark.FORMER_OPERATOR_ANSWERED);
            return;
        }
        if (!launched.add(Ledger.key(task)) && world.faults.noneSoFar()) {
            throw new Violation(Output.label(task) + " is a second attempt, though nothing has gone wrong");
        }
        reviewVolumes();
        Entry entry = ledger.entry(task);
        if (entry == null || (task.hasResult() && !isAwaitedByItsDriver(task))) {
            return;
        }
        if (entry.excuse == null) {
            throw new Violation(Output.label(task) + " repeats " + entry.output + ", which was not lost");
        }
        if (entry.excuse == Excuse.LOST) {
            world.mark(Mark.LOST_WORK_REDONE);
        } else if (entry.excuse == Excuse.STALE) {
            world.mark(
                    reads(entry.output.stage, entry.staleFrom) ? Mark.STALE_WORK_REDONE : Mark.STALE_GRANDCHILD_REDONE);
        }
    }

    void accepted(OperatorModel operator, String attemptId) {
        Output output = world.consistency.output(attemptId);
        operator.say(() -> "accepts " + output);
        if (operator.leads()) {
            count(output);
            if (world.cluster.running().stream()
                    .anyMatch(pod -> pod instanceof ExecutorModel executor && executor.isOvertakenBy(output.task))) {
                world.mark(Mark.SPECULATION_WON);
            }
        }
    }

    void overflowed(Disk disk) {
        overflowed.add(disk.id);
    }

    /** A coordinator has named this output as the one that counts. */
    void relied(OperatorModel operator, Output output) {
        if (!operator.leads()) {
            return;
        }
        Entry entry = ledger.entry(output.task);
        if (entry == null || entry.output != output) {
            count(output);
            return;
        }
        if (entry.orphaned) {
            world.mark(output.disk == null ? Mark.RESULT_ADOPTED : Mark.OUTPUT_ADOPTED);
            if (output.disk != null && !ledger.rivals(entry).isEmpty()) {
                world.mark(Mark.ADOPTED_AMONG_RIVALS);
            }
            entry.orphaned = false;
        }
        if (entry.time < resumedAt) {
            world.mark(Mark.OUTPUT_KEPT_THROUGH_HOLD);
        } else if (entry.time < driverSince) {
            world.mark(Mark.OUTPUT_KEPT_FOR_NEW_DRIVER);
        } else if (entry.time < actionSince) {
            world.mark(Mark.SHUFFLE_REUSED);
        }
    }

    void written(Output file) {
        ledger.written(file);
    }

    void lost(Output file) {
        ledger.lose(file, Excuse.LOST);
    }

    /** The job has been told to give up this volume. */
    void forfeited(Disk disk) {
        forfeited.add(disk.id);
    }

    void deleted(Output file) {
        reviewVolumes();
        Entry entry = ledger.entry(file.task);
        if (entry != null && entry.output == file) {
            if (entry.excuse == null && !entry.orphaned) {
                throw new Violation(file + " was deleted, though it counts");
            }
            if (entry.excuse == Excuse.EVICTABLE) {
                world.mark(Mark.EVICTED_FROM_FULL_VOLUME);
            }
        }
        if (entry != null && entry.output != file) {
            world.mark(Mark.REJECTED_OUTPUT_DELETED);
        }
        ledger.discarded(file);
    }

    void removing(Disk disk) {
        reviewVolumes();
        if (!held && !disk.files.isEmpty() && isOverdue(disk)) {
            world.mark(Mark.VOLUME_RETIRED);
        }
    }

    /** A coordinator is about to take up an action, which it may have had before. */
    void submitted(String actionId, List<Output> heldResults) {
        actionSince = world.now();
        for (Entry entry : ledger.entries()) {
            if (entry.output.task.getResult().getActionId().equals(actionId)) {
                ledger.orphan(entry);
                if (!heldResults.contains(entry.output)) {
                    ledger.excuse(entry, Excuse.UNPROVABLE);
                }
            }
        }
    }

    void driverChanged() {
        driverSince = world.now();
    }

    void operatorChanged() {
        reviewVolumes();
        operatorSince = world.now();
        begun.clear();
        inventoried.clear();
        ledger.entries().forEach(entry -> entry.orphaned = true);
        ledger.entries().forEach(ledger::orphan);
    }

    void held(boolean nowHeld) {
        reviewVolumes();
        if (held && !nowHeld) {
            resumedAt = world.now();
        }
        held = nowHeld;
    }

    void serverAnswered(OperatorModel operator, Disk disk, ServerHeartbeatReply reply) {
        if (operator.leads() && !reply.getExit()) {
            review(disk);
            lastServed.put(disk.id, world.now());
        }
    }

    void inventoryArrived(OperatorModel operator, ServerModel server, Inventory page) {
        if (!operator.leads() || server.deleted) {
            return;
        }
        if (!page.getContinued()) {
            begun.add(server.disk.id);
        }
        if (page.getLast() && begun.contains(server.disk.id)) {
            review(server.disk);
            inventoried.add(server.disk.id);
        }
    }

    private void count(Output output) {
        reviewVolumes();
        Entry entry = ledger.entry(output.task);
        if (entry != null
                && entry.output != output
                && entry.excuse == null
                && !entry.orphaned
                && (output.disk != null || isAwaitedByItsDriver(output.task))) {
            throw new Violation(output + " counts in place of " + entry.output + ", which was not lost");
        }
        ledger.count(output);
    }

    private void reviewVolumes() {
        world.cluster.disks.values().forEach(this::review);
    }

    private void review(Disk disk) {
        if (overflowed.contains(disk.id)) {
            ledger.writtenTo(disk).forEach(file -> ledger.lose(file, Excuse.EVICTABLE));
        }
        if (forfeited.contains(disk.id)) {
            ledger.writtenTo(disk).forEach(this::lost);
        }
        if (held) {
            return;
        }
        if (isOverdue(disk)) {
            ledger.writtenTo(disk).forEach(this::lost);
        }
        if (world.operator != null
                && world.operator.number > 1
                && world.now() > Math.max(operatorSince, resumedAt) + INVENTORY_MILLIS
                && inventoried.add(disk.id)) {
            for (Output file : ledger.writtenTo(disk)) {
                Entry entry = ledger.entry(file.task);
                if (entry != null && entry.orphaned) {
                    world.mark(Mark.INVENTORY_LATE);
                    ledger.excuse(entry, Excuse.UNPROVABLE);
                }
            }
        }
    }

    private boolean isOverdue(Disk disk) {
        return world.now() > Math.max(lastServed.getOrDefault(disk.id, 0L), resumedAt) + RETIRE_MILLIS;
    }

    /** A late copy of a submission can open an action whose driver has long had the answer. */
    private boolean isAwaitedByItsDriver(Task task) {
        return world.cluster.pods.get(task.getResult().getDriverAddress()) instanceof DriverModel driver
                && driver.awaits(task.getResult().getActionId());
    }

    private static boolean reads(Stage stage, int map) {
        return stage.parents().stream()
                .anyMatch(parent -> parent.firstMap() <= map && map < parent.firstMap() + parent.tasks());
    }
}
