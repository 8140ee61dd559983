package dev.croupier.benchmarks;

import java.util.List;

/**
 * A ratio that Croupier sets itself, beside the one that was measured.
 *
 * @param ratio what is divided by what, such as "cold Spark ÷ Croupier"
 */
record Target(String work, String ratio, Bound bound, double limit, double measured) {
    enum Bound {
        AT_LEAST,
        AT_MOST
    }

    static Target atLeast(String work, String ratio, double limit, double measured) {
        return new Target(work, ratio, Bound.AT_LEAST, limit, measured);
    }

    static Target atMost(String work, String ratio, double limit, double measured) {
        return new Target(work, ratio, Bound.AT_MOST, limit, measured);
    }

    static Target meanSpeedup(String work, Peer peer, double limit, List<Timing> timings) {
        double mean = Timing.geometricMean(timings, timing -> timing.ratio(peer));
        return atLeast(work, peer.title() + " ÷ Croupier, geometric mean", limit, mean);
    }

    static Target meanSlowdown(String work, Peer peer, double limit, List<Timing> timings) {
        double mean = Timing.geometricMean(timings, timing -> 1 / timing.ratio(peer));
        return atMost(work, "Croupier ÷ " + peer.title() + ", geometric mean", limit, mean);
    }

    boolean met() {
        return bound == Bound.AT_LEAST ? measured >= limit : measured <= limit;
    }
}
