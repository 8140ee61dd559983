package dev.croupier.benchmarks;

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

    boolean met() {
        return bound == Bound.AT_LEAST ? measured >= limit : measured <= limit;
    }
}
