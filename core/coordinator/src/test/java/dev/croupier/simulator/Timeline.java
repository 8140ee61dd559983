package dev.croupier.simulator;

import java.util.PriorityQueue;

/** The clock, in milliseconds, and all that is yet to happen. */
final class Timeline {
    private record Step(long time, long order, Actor owner, Runnable work) implements Comparable<Step> {
        @Override
        public int compareTo(Step other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    private final PriorityQueue<Step> steps = new PriorityQueue<>();
    private long now;
    private long added;

    long now() {
        return now;
    }

    void add(long delay, Actor owner, Runnable work) {
        steps.add(new Step(now + delay, added++, owner, work));
    }

    /** Takes the next step. That of a dead actor is dropped, and that of a frozen one waits for the thaw. */
    void step() {
        Step step = steps.remove();
        now = step.time();
        if (step.owner().isFrozen()) {
            add(step.owner().frozenUntil() - now, step.owner(), step.work());
        } else if (step.owner().isAlive()) {
            step.work().run();
        }
    }
}
