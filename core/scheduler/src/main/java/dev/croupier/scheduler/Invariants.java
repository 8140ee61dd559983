package dev.croupier.scheduler;

/** Checks that stay on in production: a broken invariant must fail the job, never give a wrong answer. */
final class Invariants {
    private Invariants() {}

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
