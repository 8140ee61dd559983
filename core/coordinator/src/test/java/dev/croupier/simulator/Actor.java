package dev.croupier.simulator;

import dev.croupier.protocol.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A process. It can die, freeze, or be cut off from the network. */
class Actor {
    final World world;
    final String name;

    /** The calls that it has made or is serving. */
    final List<Exchange<?>> exchanges = new ArrayList<>();

    private boolean alive = true;
    private long frozenUntil;
    private long cutOffUntil;
    private long longestAbsence;

    Actor(World world, String name) {
        this.world = world;
        this.name = name;
    }

    final void after(long delay, Runnable work) {
        world.timeline.add(delay, this, work);
    }

    /** All beat together, so that a quiet interval costs the coordinator one batch, and a long wait little time. */
    final void onNextBeat(Runnable work) {
        long interval = Transport.HEARTBEAT_INTERVAL.toMillis();
        after(interval - world.now() % interval, work);
    }

    final void say(Supplier<String> what) {
        world.trace(name, what);
    }

    final boolean isAlive() {
        return alive;
    }

    final boolean isFrozen() {
        return alive && world.now() < frozenUntil;
    }

    final boolean isCutOff() {
        return world.now() < cutOffUntil;
    }

    final boolean isReachable() {
        return alive && !isFrozen() && !isCutOff();
    }

    final boolean wasAwayForAMinute() {
        return longestAbsence > 60_000;
    }

    final long frozenUntil() {
        return frozenUntil;
    }

    final void freeze(long millis) {
        longestAbsence = Math.max(longestAbsence, millis);
        frozenUntil = Math.max(frozenUntil, world.now() + millis);
    }

    final void cutOff(long millis) {
        longestAbsence = Math.max(longestAbsence, millis);
        cutOffUntil = Math.max(cutOffUntil, world.now() + millis);
        breakCalls();
    }

    final void die() {
        alive = false;
        breakCalls();
    }

    final void breakCalls() {
        List.copyOf(exchanges).forEach(Exchange::sever);
    }

    @Override
    public String toString() {
        return name;
    }
}
