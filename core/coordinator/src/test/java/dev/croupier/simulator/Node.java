package dev.croupier.simulator;

/** A machine. Each field is the time until which something is wrong with it. */
final class Node {
    static final long FOR_GOOD = Long.MAX_VALUE / 2;

    final String name;

    /** It has no power or no network: nothing starts on it, and nothing on it can be stopped. */
    long awayUntil;

    /** Other pods take all its room. */
    long fullUntil;

    Node(String name) {
        this.name = name;
    }

    boolean takesPods(long now) {
        return now >= awayUntil && now >= fullUntil;
    }

    @Override
    public String toString() {
        return name;
    }
}
